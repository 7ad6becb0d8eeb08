/* What a scan read, took for fixes and left out, as docs/scan.md describes it. */
#pragma once

#include "clients/scan/stream/scan.h"

/* The table is that of the tip. */
json_t *rf_scan_summary(const rf_scan *scan, const rf_module_table *table);

/* Adds `cautions`, given how many periods there are to learn from, and whether the project keeps
 * the history that it had. */
void rf_summary_add_cautions(json_t *summary, const rf_scan *scan, size_t periods,
                             bool keeps_history);

/* {`commit`, `date`} of a commit of the log. */
json_t *rf_point_document(const rf_log *log, size_t commit);
