/* Brings a project into line with a scan. */
#pragma once

#include "clients/scan/stream/scan.h"

/* The options that a project remembers, given its `schema`. The caller frees them. */
json_t *rf_remembered_options(const json_t *schema);

/* Replays the periods that the project lacks, withdraws those that no longer hold, and puts the
 * modules in place of the last scan's. The project is to remember the options `remembered`. It
 * refuses, changing nothing, a project that holds another repository. `prior` may be NULL.
 * Returns the field `scan` of docs/scan.md. */
json_t *rf_scan_publish(rf_scan *scan, rf_connection *connection, const json_t *schema,
                        json_t *remembered, GBytes *prior, GError **error);
