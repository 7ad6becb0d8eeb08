/* Follows the share of the target among labels in the order in which they come, and knows nothing
 * of their modules. Whatever it can foresee is no skill of a model's. */
#pragma once

#include <stdbool.h>

enum { RF_DRIFT_SHARES = 9 };

/* The chances that the share now stands at each of some fixed values. With what they leave of 1, it
 * is the usual one. Start it as all zero. */
typedef struct {
    double chances[RF_DRIFT_SHARES];
} rf_drift;

/* Returns the chance that it gave the target, and then takes the label in. */
double rf_drift_follow(rf_drift *self, double usual_share, bool in_class);
