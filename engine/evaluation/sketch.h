/* A weighted distribution of numbers in bounded memory, after Greenwald and Khanna.
 *
 * It goes by order alone, so values that are packed closely or spread over many powers of ten fare
 * no worse than others. Its state does not depend on how the points are cut into calls. */
#pragma once

#include "engine/snapshot/bytes.h"

typedef struct {
    double value, weight;
} rf_point;

typedef struct rf_sketch rf_sketch;

/* The share of the weight that lies below any value is known to within `tolerance` / 2. */
rf_sketch *rf_sketch_new(double tolerance);
rf_sketch *rf_sketch_copy(const rf_sketch *self);
void rf_sketch_free(rf_sketch *self);

/* No value may be NAN, and all weights must be positive. */
void rf_sketch_add(rf_sketch *self, const rf_point *points, size_t count);

/* Replaces every value x by 1 - x. */
void rf_sketch_mirror(rf_sketch *self);

/* Takes in `other`, unless that is NULL, and shrinks to about 1 / tolerance points. This gives up
 * the bound: each call may move a share of up to the tolerance across a value. */
void rf_sketch_condense(rf_sketch *self, const rf_sketch *other);

/* The chance that a draw from `self` exceeds one from `other`, ties counting half. It is off by at
 * most the mean of the two tolerances, and NAN if either is empty. */
double rf_sketch_chance_above(const rf_sketch *self, const rf_sketch *other);

void rf_sketch_save(const rf_sketch *self, rf_writer *out);
void rf_sketch_load(rf_sketch *self, rf_reader *in);
