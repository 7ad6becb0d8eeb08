/* Tells a cell that dwarfs all others of its column, such as 1e30 for "unknown", from the heavy
 * tail that measures of code have. One such cell would make up the whole of a variance. */
#pragma once

#include <stdint.h>

/* How far a column's cells have reached. Start one as `{0}`. */
typedef struct {
    double greatest, second; /* of the magnitudes that were not wild */
    uint64_t met;            /* those above 0 and above `calm`, as it then was */
    uint64_t wild;
} rf_reach;

typedef enum { RF_NOT_WILD, RF_THIS_IS_WILD, RF_SOME_WAS_WILD } rf_wildness;

/* A magnitude up to this is not wild, and need not be met. */
double rf_reach_calm(const rf_reach *self);

/* The first few cells have nothing to be held against, so one of them may turn out wild later. */
rf_wildness rf_reach_meet(rf_reach *self, double magnitude);
