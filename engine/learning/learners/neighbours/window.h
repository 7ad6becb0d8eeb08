/* The latest labelled rows, and the distance that their z-scores define. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/table/lanes.h"

/* Of four numeric columns over the rows held: sums of the cells less `shift`. */
typedef struct {
    rf_f64x4 count, shift, sum, squares;
    rf_f64x4 peak; /* the most that `squares` has been since the shift was chosen */
} rf_window_sums;

/* The fields may be read. Rows are numbered from 0 as they arrive. */
typedef struct {
    rf_lanes numeric, discrete;
    size_t vectors; /* in a row: the numeric ones, then the discrete */
    uint64_t first, end;
    size_t most, room;
    rf_f64x4 *cells; /* a ring, as are the next two; NAN where missing */
    rf_class *classes;
    double *weights;
    rf_window_sums *sums;
    /* For each vector, as of the last rf_window_measure. A squared difference or a mismatch counts
     * as much as its `say`: 1 / variance, or 1, or 0 in constant columns and spare lanes. */
    rf_f64x4 *means, *says;
} rf_window;

/* Holds the latest `most` rows, or all for 0. */
rf_window *rf_window_new(const rf_schema *schema, size_t most);
void rf_window_free(rf_window *self);

/* Rows with no weight are left out. */
void rf_window_add(rf_window *self, const rf_examples *examples);

/* Brings `means` and `says` up to date. */
void rf_window_measure(rf_window *self);

void rf_window_save(const rf_window *self, rf_writer *out);
void rf_window_load(rf_window *self, const rf_schema *schema, rf_reader *in);

RF_INLINE size_t rf_window_slot(const rf_window *self, uint64_t row) {
    return row < self->most ? row : row % self->most;
}

RF_INLINE const rf_f64x4 *rf_window_row(const rf_window *self, uint64_t row) {
    return self->cells + rf_window_slot(self, row) * self->vectors;
}

/* Lays out one row of a block as the window's rows are. */
RF_INLINE void rf_window_gather(const rf_window *self, const rf_block *block, size_t row,
                                rf_f64x4 *cells) {
    rf_lanes_gather(&self->numeric, block, row, 1, cells, 0);
    rf_lanes_gather(&self->discrete, block, row, 1, cells + self->numeric.vectors, 0);
    for (size_t v = 0; v < self->vectors; v++)
        cells[v] = rf_choose(rf_cells_present(cells[v]), cells[v], (rf_f64x4){0} + NAN);
}

/* The squared distance. A cell that the query lacks is left out. One that the held row lacks stands
 * at the column's mean, or is a mismatch. */
RF_INLINE double rf_window_distance(const rf_window *self, const rf_f64x4 *query, uint64_t row) {
    const rf_f64x4 *cells = rf_window_row(self, row);
    rf_f64x4 sum = {0};
    for (size_t v = 0; v < self->numeric.vectors; v++) {
        rf_f64x4 offset = query[v] - rf_choose(rf_numbers(cells[v]), cells[v], self->means[v]);
        sum += rf_or_zero(rf_numbers(query[v]), offset * offset * self->says[v]);
    }
    for (size_t v = self->numeric.vectors; v < self->vectors; v++)
        sum += rf_or_zero(rf_numbers(query[v]) & (query[v] != cells[v]), self->says[v]);
    return rf_sum_of_lanes(sum);
}
