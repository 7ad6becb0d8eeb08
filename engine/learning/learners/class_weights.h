/* The weight that each class has had in the rows learned. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "proto/limits.h"

#define RF_NOTHING_LEARNED "Nothing has been learned yet.\n"

/* Start one as `{0}`. */
typedef struct {
    size_t count; /* the classes from this one up have had no weight */
    double total;
    double of[RF_MAX_CLASSES];
} rf_class_weights;

static inline double rf_weight_of_row(const rf_examples *examples, size_t row) {
    return examples->weights ? examples->weights[row] : 1;
}

static inline void rf_class_weights_add(rf_class_weights *self, const rf_examples *examples) {
    double total = self->total;
    for (size_t r = 0; r < examples->block.rows; r++) {
        double weight = rf_weight_of_row(examples, r);
        if (examples->classes[r] >= self->count && weight > 0)
            self->count = examples->classes[r] + 1U;
        self->of[examples->classes[r]] += weight;
        total += weight;
    }
    self->total = total;
}

/* The first class with the greatest weight. */
static inline rf_class rf_heaviest_class(const double *weights, size_t count) {
    size_t heaviest = 0;
    for (size_t k = 1; k < count; k++)
        heaviest = weights[k] > weights[heaviest] ? k : heaviest;
    return heaviest;
}

static inline void rf_class_weights_save(const rf_class_weights *self, rf_writer *out) {
    rf_write_count(out, self->count);
    RF_WRITE(out, self->total);
    RF_WRITE_ARRAY(out, self->of, self->count);
}

static inline void rf_class_weights_load(rf_class_weights *self, const rf_schema *schema,
                                         rf_reader *in) {
    size_t count = rf_read_count(in, sizeof(double));
    in->failed |= count > schema->class_count;
    self->count = in->failed ? 0 : count;
    rf_read_finite(in, &self->total, 1);
    rf_read_finite(in, self->of, self->count);
    for (size_t k = 0; k < self->count; k++)
        in->failed |= self->of[k] < 0 || !(self->total > 0) || self->of[k] > 2 * self->total;
}
