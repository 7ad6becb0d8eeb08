/* The values of a reader's current records: text, or numbers. */
#pragma once

#include "clients/formats/reading/file.h"

/* Room for the numbers of one column of records. */
enum { RF_NUMBERS_ROOM = RF_RECORD_ROWS + 3 };

/* A cell's text without what only surrounds it. It may be a word for a missing value. */
rf_text rf_cell_spelling(const rf_file *reader, size_t row, const rf_file_column *column);

/* The same, with NULL for the bytes of a missing cell. */
rf_text rf_cell_value(const rf_file *reader, size_t row, const rf_file_column *column);

/* Reads a column as numbers, with NAN for missing, and may write three values past the last row.
 * Returns a bit for each row that holds something else; its value is NAN too. */
uint64_t rf_column_try_numbers(const rf_file *reader, const rf_file_column *column, double *values);

/* The same, but something else is an error. */
bool rf_column_numbers(const rf_file *reader, const rf_file_column *column, double *values,
                       GError **error);

/* Puts the file, line and column before the error's message. Its value is false. */
bool rf_cell_blame(const rf_file *reader, size_t row, const rf_file_column *column, GError **error);

/* Fails with the place, the cell's text and what is wrong with it: "is not a number". */
bool rf_cell_fail(const rf_file *reader, size_t row, const rf_file_column *column,
                  const char *complaint, GError **error);

/* Whether a cell's value is among those that its column declares, if it declares any. */
bool rf_check_declared(const rf_file *reader, size_t row, const rf_file_column *column,
                       rf_text value, GError **error);
