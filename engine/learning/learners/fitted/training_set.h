/* A whole training set, made ready for a learner that sees all of its rows at once. */
#pragma once

#include "engine/learning/learners/class_weights.h"
#include "engine/learning/table/frame.h"

/* A training set numbers only the classes that it has. This names them, for a model that outlives
 * it. */
typedef struct {
    const rf_schema *schema;
    size_t class_count;
    rf_class classes[RF_MAX_CLASSES]; /* the schema's number for each, rising */
} rf_legend;

/* Rows of no weight are gone. A weight counts as that many rows, but weights whose mean is below 1
 * or absurdly large are rescaled, as their unit can then be no row.
 *
 * In a discrete column of more than RF_MANY_VALUES values, those that fewer than RF_RARE_ROWS rows
 * hold are missing, so that a column of ids has no say. */
typedef struct {
    rf_legend legend;
    const rf_learner_options *options;
    rf_frame *frame;
    size_t rows, columns, class_count;
    rf_class *classes; /* by the training set's numbers, where the frame has the schema's */
    const double *weights;
    double class_weights[RF_MAX_CLASSES];
    double weight;
} rf_training_set;

enum { RF_MANY_VALUES = 32, RF_RARE_ROWS = 5 };

rf_training_set *rf_training_set_new(const rf_schema *schema, const rf_learner_options *options,
                                     const rf_examples *examples);
void rf_training_set_free(rf_training_set *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_training_set, rf_training_set_free)

static inline const double *rf_training_set_column(const rf_training_set *self, size_t column) {
    return rf_frame_column(self->frame, column);
}

static inline bool rf_training_set_is_discrete(const rf_training_set *self, size_t column) {
    return self->legend.schema->columns[column].type == RF_DISCRETE;
}

static inline const char *rf_legend_class(const rf_legend *self, size_t class) {
    return rf_names_get(self->schema->classes, self->classes[class]);
}

static inline const char *rf_legend_column(const rf_legend *self, size_t column) {
    return self->schema->columns[column].name;
}

/* Whether a cell could be in that column. */
static inline bool rf_legend_admits(const rf_legend *self, size_t column, double cell) {
    const rf_names *values = self->schema->columns[column].values;
    return !values || (cell >= 0 && cell < (double)rf_names_count(values));
}

static inline const char *rf_legend_value(const rf_legend *self, size_t column, double value) {
    return rf_names_get(self->schema->columns[column].values, (uint32_t)value);
}
