/* Puts the modules of the scanned commit into a project, in place of the last scan's. */
#pragma once

#include "clients/scan/stream/requests.h"

/* The table is the replay's latest. Without `history`, the measures and reasons that come from it
 * stay as they are. Returns how many modules were `added`, `changed`, `removed` and `outdated`. */
json_t *rf_put_modules(rf_connection *connection, const rf_scan *scan, const rf_module_table *table,
                       bool history, GError **error);

/* What stands for a module's content. The caller frees it. */
char *rf_module_digest(const rf_scan *scan, const rf_module_table *table, size_t row);

/* Gives the builder's last row its path and lines, and its reason unless its file's `past` is NULL.
 */
void rf_add_place_and_reason(rf_batch_builder *builder, const rf_module_table *table, size_t row,
                             const rf_file_past *past);
