/* The risks of many modules taken together, as those of a file's functions or a folder's files. */
#pragma once

#include "engine/learning/selection/ranking.h"

/* Start one as `{0}`. */
typedef struct {
    size_t count, answered;
    double size;
    /* The rest are over the modules that have a risk. */
    double expected, highest;
    double weight, weighted_risk;
    double effort, yield; /* the second is the sum of density times effort */
} rf_rollup;

/* Adds the module at this place of the assessment. */
void rf_rollup_add(rf_rollup *self, const rf_assessment *modules, size_t place);
void rf_rollup_merge(rf_rollup *self, const rf_rollup *other);

/* All of these are NAN if no module has a risk. */

/* The chance that some module is defective, if they are independent. */
double rf_rollup_risk(const rf_rollup *self);

/* Weighted by size. */
double rf_rollup_mean_risk(const rf_rollup *self);
double rf_rollup_highest_risk(const rf_rollup *self);

/* What reading all of them yields for its effort. */
double rf_rollup_density(const rf_rollup *self);

/* What an order sorts by. The risks of large groups all round to 1, so expected defects stand in.
 */
double rf_rollup_merit(const rf_rollup *self, rf_order order);
