/* Writes CSV (RFC 4180) onto the end of a string: the cells of a row, then rf_csv_end_row. */
#pragma once

#include "proto/names.h"

/* NULL is an empty cell. Text that a spreadsheet would run gets an apostrophe before it, which the
 * reader takes off again. */
void rf_csv_add_text(GString *out, const char *text);

/* The same, and text that reads as a number or as a missing cell gets the apostrophe too. */
void rf_csv_add_exact_text(GString *out, const char *text);

/* In the fewest digits that read back the same. NAN is an empty cell. */
void rf_csv_add_number(GString *out, double value);

void rf_csv_end_row(GString *out);
