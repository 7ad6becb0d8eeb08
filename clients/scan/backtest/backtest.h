/* Runs a scan's periods through an engine of its own, and scores that beside the baselines. */
#pragma once

#include "clients/scan/stream/scan.h"

typedef struct {
    size_t first_scored; /* the periods before it are only learned from */
    uint64_t seed;
    GBytes *prior; /* or NULL */
    GString *rows; /* gets the periods' samples as CSV, unless it is NULL */
} rf_backtest_options;

/* The scan has been read from its first period on, and is left before its tip. Returns `fixes`,
 * `rankings` and `periods`, as docs/backtest.md describes them. */
json_t *rf_scan_backtest(const rf_scan *scan, const rf_backtest_options *options, GError **error);
