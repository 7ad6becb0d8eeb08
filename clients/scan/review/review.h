/* The review of a change: the modules that it touches, in the order in which to read them. */
#pragma once

#include "clients/scan/review/range.h"
#include "clients/scan/stream/scan.h"

/* The scan is that of the range's tip, and has not been read. `project` ranks if a scan has fed it,
 * and is only read; else an engine in memory does, from `prior` or the one that ships. `project`
 * and its `schema` may be NULL. Returns the document of docs/review.md. */
json_t *rf_review(const rf_range *range, rf_scan *scan, rf_connection *project,
                  const json_t *schema, GBytes *prior, GError **error);
