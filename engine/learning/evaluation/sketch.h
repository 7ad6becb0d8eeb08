/* A weighted distribution of chances in bounded memory, after Greenwald and Khanna.
 *
 * It goes by order alone, so values that are packed closely or spread over many powers of ten fare
 * no worse than others. Its size grows at worst with the logarithm of the number of points. */
#pragma once

#include <math.h>

#include "engine/learning/codecs/bytes.h"

typedef struct {
    double value, weight;
} rf_point;

/* The fields are here only so that adding a point needs no call. */
typedef struct {
    double tolerance;
    double total;    /* the weight of the knots and the loose points */
    GArray *knots;   /* values whose ranks are tracked, in rising order */
    rf_point *loose; /* points that are not among the knots yet */
    size_t loose_count, loose_room;
} rf_sketch;

/* The share of the weight that lies below any value is known to within `tolerance` / 2. */
rf_sketch *rf_sketch_new(double tolerance);
rf_sketch *rf_sketch_copy(const rf_sketch *self);
void rf_sketch_free(rf_sketch *self);

/* Makes room for one more loose point. */
void rf_sketch_settle(rf_sketch *self);

/* The value must lie between 0 and 1, and the weight be positive. */
static inline void rf_sketch_add(rf_sketch *self, double value, double weight) {
    if (self->loose_count && self->loose[self->loose_count - 1].value == value) {
        self->loose[self->loose_count - 1].weight += weight;
    } else {
        if (self->loose_count == self->loose_room)
            rf_sketch_settle(self);
        self->loose[self->loose_count++] = (rf_point){fabs(value), weight};
    }
    self->total += weight;
}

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
