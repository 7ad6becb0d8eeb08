/* Splits delimited text into cells, 64 bytes at a step. */
#pragma once

#include "clients/formats/reading/input.h"
#include "clients/formats/reading/records.h"

typedef struct {
    char separator;
    /* Whether to stop at a line with ARFF's punctuation, rather than read quotes as CSV does. */
    bool arff;
} rf_dialect;

/* Adds the rows that come next in the window, up to `most` in all, for as long as each has `count`
 * cells and starts with one that is neither blank nor a comment. Any further cells are empty. */
void rf_take_regular_rows(rf_input *input, rf_dialect dialect, size_t count, rf_records *records,
                          size_t most);

/* Takes the next row of CSV, however many cells it has. `cells` needs room for twice the widest
 * row. `count` is 0 at the end of the input, or at the end of the window unless it `refills`. */
bool rf_take_row(rf_input *input, char separator, bool refills, rf_cell *cells, size_t *count,
                 GError **error);
