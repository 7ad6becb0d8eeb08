/* Runs of cells in the narrowest form that holds them exactly. Most measures of code are small
 * counts, so this halves what is synced at a put and verified at an opening. */
#pragma once

#include "engine/snapshot/bytes.h"

/* Every value comes back bit for bit, but that any NAN may come back as another. */
void rf_write_packed(rf_writer *out, const double *values, size_t count);
void rf_read_packed(rf_reader *in, double *values, size_t count);
