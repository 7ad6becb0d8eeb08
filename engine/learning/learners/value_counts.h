/* The weight of each class among the rows with each value of one discrete column. */
#pragma once

#include "engine/learning/learners/class_weights.h"

/* Start one as `{0}`. The fields may be read. */
typedef struct {
    size_t class_count;
    size_t value_count; /* the values from this one up have not been seen */
    size_t distinct;    /* values that have been seen */
    size_t rows;        /* that had a value and a weight */
    size_t room;        /* for values */
    /* Lines of `class_count + 1`: a weight for each class, then their sum. The first line is over
     * all values, and one for each value follows. */
    double *weights;
} rf_value_counts;

void rf_value_counts_clear(rf_value_counts *self);

/* Makes room for at least this many classes and values. */
void rf_value_counts_grow(rf_value_counts *self, size_t class_count, size_t value_count);

/* Counts one row. Its class must have room. */
static inline double *rf_value_counts_add(rf_value_counts *self, size_t value, rf_class class,
                                          double weight) {
    if (value >= self->value_count)
        rf_value_counts_grow(self, self->class_count, value + 1);
    g_assert(self->weights);
    double *line = self->weights + (value + 1) * (self->class_count + 1);
    self->distinct += line[self->class_count] == 0;
    self->rows++;
    line[class] += weight;
    line[self->class_count] += weight;
    self->weights[class] += weight;
    return line;
}

/* The line for a cell, or NULL if it is missing or has not been seen. */
static inline const double *rf_value_counts_of(const rf_value_counts *self, double cell) {
    if (!self->weights || !(cell < (double)(int64_t)self->value_count))
        return NULL;
    const double *line = self->weights + ((size_t)(int64_t)cell + 1) * (self->class_count + 1);
    return line[self->class_count] > 0 ? line : NULL;
}

void rf_value_counts_save(const rf_value_counts *self, rf_writer *out);
void rf_value_counts_load(rf_value_counts *self, size_t class_count, size_t most_values,
                          rf_reader *in);
