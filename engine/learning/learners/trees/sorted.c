#include "engine/learning/learners/trees/sorted.h"

#include "engine/learning/numeric/sort.h"

G_STATIC_ASSERT(RF_MAX_CLASSES <= 1 << (RF_ENTRY_RANK_SHIFT - RF_ENTRY_ROW_BITS));

static const uint64_t MISSING_RANK = UINT64_MAX >> RF_ENTRY_RANK_SHIFT;

rf_sorted rf_sorted_new(size_t rows, size_t columns) {
    return (rf_sorted){g_new(rf_entry, rows * columns + 1), rows, rows, columns};
}

rf_sorted rf_sorted_of(const rf_training_set *set) {
    g_assert(set->rows < MISSING_RANK);
    rf_sorted self = rf_sorted_new(set->rows, set->columns);
    g_autofree uint32_t *order = g_new(uint32_t, self.rows);
    for (size_t c = 0; c < self.columns; c++) {
        const double *cells = rf_training_set_column(set, c);
        size_t known = rf_argsort(cells, self.rows, order);
        rf_entry *list = rf_sorted_list(&self, c);
        uint64_t rank = 0;
        double last = cells[order[0]];
        for (size_t i = 0; i < self.rows; i++) {
            uint32_t row = order[i];
            rank += cells[row] > last;
            last = cells[row];
            list[i] = (i < known ? rank : MISSING_RANK) << RF_ENTRY_RANK_SHIFT |
                      (uint64_t)set->classes[row] << RF_ENTRY_ROW_BITS | row;
        }
    }
    return self;
}

size_t rf_sorted_known(const rf_sorted *self, size_t column) {
    const rf_entry *list = rf_sorted_list(self, column);
    size_t known = self->rows;
    while (known > 0 && rf_entry_rank(list[known - 1]) == MISSING_RANK)
        known--;
    return known;
}

/* Parts the entries of group 0 from the rest. Each is written to both sides, and only one side
 * moves on, which costs less than a branch that cannot be predicted. `first` may be `list`. */
static void peel(const rf_entry *list, size_t count, const uint32_t *group_of_row, rf_entry *first,
                 rf_entry *rest) {
    size_t others = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        rf_entry entry = list[i];
        first[i - others] = rest[others] = entry;
        others += group_of_row[rf_entry_row(entry)] != 0;
    }
}

void rf_sorted_divide(const rf_sorted *self, const uint32_t *group_of_row, const size_t *starts,
                      size_t group_count, const rf_sorted *to) {
    size_t others = self->rows - starts[1];
    g_autofree rf_entry *rest = g_new0(rf_entry, others + 1);
    g_autofree rf_entry **next = g_new(rf_entry *, group_count);
    for (size_t c = 0; c < self->columns; c++) {
        rf_entry *divided = rf_sorted_list(to, c);
        peel(rf_sorted_list(self, c), self->rows, group_of_row, divided, rest);
        if (starts[2] == self->rows) {
            memcpy(divided + starts[1], rest, others * sizeof *rest);
            continue;
        }
        for (size_t g = 1; g < group_count; g++)
            next[g] = divided + starts[g];
        for (size_t i = 0; i < others; i++)
            *next[group_of_row[rf_entry_row(rest[i])]]++ = rest[i];
    }
}

static size_t merge_lists(const rf_entry *list, size_t count, const rf_entry *other,
                          size_t other_count, const double *weights, rf_entry *merged) {
    rf_entry *next = merged;
    const rf_entry *end = list + count;
    for (size_t i = 0; i < other_count; i++) {
        if (weights[rf_entry_row(other[i])] == 0)
            continue;
        while (list < end && rf_entry_rank(*list) <= rf_entry_rank(other[i]))
            *next++ = *list++;
        *next++ = other[i];
    }
    memcpy(next, list, (end - list) * sizeof *list);
    return (next - merged) + (end - list);
}

void rf_sorted_merge(const rf_sorted *self, const rf_sorted *other, const double *weights,
                     rf_sorted *to) {
    g_autofree rf_entry *merged = g_new(rf_entry, self->rows + other->rows + 1);
    for (size_t c = 0; c < self->columns; c++) {
        to->rows = merge_lists(rf_sorted_list(self, c), self->rows, rf_sorted_list(other, c),
                               other->rows, weights, merged);
        memcpy(rf_sorted_list(to, c), merged, to->rows * sizeof *merged);
    }
}
