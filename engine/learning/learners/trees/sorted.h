/* Some rows of a training set, listed once for each column in the order of that column's cells.
 *
 * A training set is sorted once. Dividing the lists keeps their order, so no node of a tree sorts.
 */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"

/* From the top bit down: the rank of the cell among the column's distinct values, the row's class,
 * and the row. Ranks rise along a list, and missing cells, of the highest rank, end it. */
typedef uint64_t rf_entry;

enum { RF_ENTRY_ROW_BITS = 28, RF_ENTRY_RANK_SHIFT = 36 };

static inline size_t rf_entry_row(rf_entry entry) {
    return entry % (1 << RF_ENTRY_ROW_BITS);
}

static inline size_t rf_entry_class(rf_entry entry) {
    return (uint8_t)(entry >> RF_ENTRY_ROW_BITS);
}

static inline size_t rf_entry_rank(rf_entry entry) {
    return entry >> RF_ENTRY_RANK_SHIFT;
}

/* A view. Whoever made the entries frees them with g_free. */
typedef struct {
    rf_entry *entries;
    size_t stride, rows, columns;
} rf_sorted;

/* Room for the entries, which are undefined. */
rf_sorted rf_sorted_new(size_t rows, size_t columns);

/* All the rows of the training set. */
rf_sorted rf_sorted_of(const rf_training_set *set);

static inline rf_entry *rf_sorted_list(const rf_sorted *self, size_t column) {
    return self->entries + column * self->stride;
}

static inline rf_sorted rf_sorted_slice(const rf_sorted *self, size_t first, size_t rows) {
    return (rf_sorted){self->entries + first, self->stride, rows, self->columns};
}

/* How many of the rows have a cell in this column. */
size_t rf_sorted_known(const rf_sorted *self, size_t column);

/* Writes each list to `to` by groups: group g, the rows for which `group_of_row` is g, begins at
 * `starts[g]`. There are at least three groups, which may be empty. `to` may be `self`. */
void rf_sorted_divide(const rf_sorted *self, const uint32_t *group_of_row, const size_t *starts,
                      size_t group_count, const rf_sorted *to);

/* Writes to `to`, which may overlap both, the rows of `self` and those of `other` that have some
 * weight. Sets the number of its rows. */
void rf_sorted_merge(const rf_sorted *self, const rf_sorted *other, const double *weights,
                     rf_sorted *to);
