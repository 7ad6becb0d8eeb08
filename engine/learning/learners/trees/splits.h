/* What each question about a column would do to some rows. There is one question for each run of
 * equal cells; rows whose cell is missing are left out. */
#pragma once

#include "engine/learning/learners/trees/sorted.h"

/* The weights of two classes, or of two groups of classes. */
typedef double rf_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* Room for the figures of one column at a time. An impurity is weight times entropy, in nats. */
typedef struct {
    const rf_training_set *set;
    const double *weights;             /* of each row; the caller may change them at any time */
    rf_pair counts_as[RF_MAX_CLASSES]; /* what a unit of each class adds to a pair */

    size_t runs;
    rf_pair *yes, all; /* from rf_splits_tally */

    double *yes_weight, *yes_impurity, *no_impurity, weight, impurity; /* from rf_splits_measure */
} rf_splits;

rf_splits *rf_splits_new(const rf_training_set *set, const double *weights);
void rf_splits_free(rf_splits *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_splits, rf_splits_free)

/* Sums the pairs, as `counts_as` has them, of all rows and of those that say yes. */
void rf_splits_tally(rf_splits *self, const rf_sorted *rows, size_t column);

/* Finds the weights and impurities, over the listed classes, which must include all that the rows
 * have. `counts_as` must be all zeros, and is left so. */
void rf_splits_measure(rf_splits *self, const rf_sorted *rows, size_t column,
                       const rf_class *classes, size_t class_count);

/* How many questions divide the rows: the last cut of a numeric column would not. */
static inline size_t rf_splits_count(const rf_splits *self, size_t column) {
    return self->runs < 2 ? 0 : self->runs - !rf_training_set_is_discrete(self->set, column);
}

/* Of the questions from `first` to before `end`, the one that leaves the least impurity. */
size_t rf_splits_purest(const rf_splits *self, size_t first, size_t end);
