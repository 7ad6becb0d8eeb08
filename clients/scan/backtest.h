/* Ranks an inspection's files with the engine, and scores that beside rankings that need no
 * learning. */
#pragma once

#include "clients/scan/inspection.h"

/* The files must hold some that were fixed later and some that were not. `top` files are read.
 * Returns `rankings`: {name: scores} and `modules`, as docs/scan.md describes them. */
json_t *rf_inspection_backtest(const rf_inspection *inspection, size_t top, uint64_t seed,
                               GError **error);
