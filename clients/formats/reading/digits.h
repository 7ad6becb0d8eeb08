/* Reads the short decimal numbers in a column of cells, four at a time. */
#pragma once

#include "clients/formats/reading/records.h"

/* Sets the value of each cell of up to 7 bytes that holds only digits and at most one `mark`.
 * Returns a bit for each other row. Three more rows must be readable, and their values writable. */
uint64_t rf_read_digits(const rf_records *records, size_t column, char mark, double *values);
