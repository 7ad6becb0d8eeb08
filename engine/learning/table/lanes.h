/* Turns a block's columns of one type into rows of whole vectors, for learners that work on one
 * row at a time. */
#pragma once

#include "engine/learning/numeric/vector.h"
#include "engine/learning/table/block.h"

/* A cell beyond this counts as missing, so that no sum of squares overflows. */
#define RF_GREATEST_CELL 1e100

/* A variance below this counts as none, so that its inverse times a squared cell is finite. */
#define RF_LEAST_VARIANCE 1e-90

typedef struct {
    size_t count;      /* of columns */
    size_t vectors;    /* in a row */
    uint32_t *columns; /* for each lane; spare lanes at the end repeat the last column */
} rf_lanes;

/* The caller frees `columns`. */
static inline rf_lanes rf_lanes_of(const rf_schema *schema, rf_column_type type) {
    rf_lanes self = {.columns = g_new(uint32_t, schema->column_count + 4)};
    for (size_t c = 0; c < schema->column_count; c++)
        if (schema->columns[c].type == type)
            self.columns[self.count++] = c;
    self.vectors = (self.count + 3) / 4;
    for (size_t lane = self.count; lane < 4 * self.vectors; lane++)
        self.columns[lane] = self.columns[self.count - 1];
    return self;
}

/* Holds in all but the spare lanes. */
RF_INLINE rf_i64x4 rf_lanes_used(const rf_lanes *self, size_t vector) {
    return (rf_i64x4){0, 1, 2, 3} < (int64_t)(self->count - 4 * vector);
}

RF_INLINE rf_i64x4 rf_cells_present(rf_f64x4 cells) {
    return rf_magnitudes(cells) <= RF_GREATEST_CELL;
}

/* Starts loading the eight rows around this one, which may lie past the block. A block has more
 * columns than a CPU follows by itself. */
RF_INLINE void rf_lanes_prefetch(const rf_lanes *self, const rf_block *block, size_t row) {
    for (size_t lane = 0; lane < self->count; lane++)
        __builtin_prefetch(rf_block_column(block, self->columns[lane]) + row);
}

RF_INLINE rf_f64x4 rf_pairs_at(const double *first, const double *second) {
    return __builtin_shufflevector(*(const rf_f64x2 *)first, *(const rf_f64x2 *)second, 0, 1, 2, 3);
}

/* Writes `rows` rows from `first` on, each `stride` vectors after the one before. */
RF_INLINE void rf_lanes_gather(const rf_lanes *self, const rf_block *block, size_t first,
                               size_t rows, rf_f64x4 *out, size_t stride) {
    const rf_block from = rf_block_slice(block, first, rows);
    const rf_lanes lanes = *self;
    for (size_t v = 0; v < lanes.vectors; v++) {
        const double *a = rf_block_column(&from, lanes.columns[4 * v]);
        const double *b = rf_block_column(&from, lanes.columns[4 * v + 1]);
        const double *c = rf_block_column(&from, lanes.columns[4 * v + 2]);
        const double *d = rf_block_column(&from, lanes.columns[4 * v + 3]);
        size_t r = 0;
        for (; r + 2 <= rows; r += 2) {
            rf_f64x4 ac = rf_pairs_at(a + r, c + r);
            rf_f64x4 bd = rf_pairs_at(b + r, d + r);
            out[r * stride + v] = __builtin_shufflevector(ac, bd, 0, 4, 2, 6);
            out[(r + 1) * stride + v] = __builtin_shufflevector(ac, bd, 1, 5, 3, 7);
        }
        if (r < rows)
            out[r * stride + v] = (rf_f64x4){a[r], b[r], c[r], d[r]};
    }
}
