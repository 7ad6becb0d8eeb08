/* Cells in the narrowest form that holds them exactly. Most measures of code are small counts, so
 * this halves the memory of a table, what is synced at a put, and what is verified at an opening.
 *
 * A width is 1, 2 or 8 bytes. Cells narrower than a double are counts, stored plus one, with 0 for
 * a missing cell. Every value comes back bit for bit, but that any NAN may come back as another. */
#pragma once

#include <math.h>

#include "engine/learning/codecs/bytes.h"

static inline double rf_value_of_code(int32_t code) {
    return code ? (double)(code - 1) : NAN;
}

/* The least width that holds all these values. */
uint8_t rf_width_for(const double *values, size_t count);

/* `cells` need not be aligned. */
void rf_narrow_cells(const double *values, size_t count, uint8_t width, void *cells);
void rf_widen_cells(const void *cells, size_t count, uint8_t width, double *values);

/* A run is a byte that gives the width of its cells, and then the cells. */
void rf_write_packed(rf_writer *out, const double *values, size_t count);
void rf_read_packed(rf_reader *in, double *values, size_t count);
