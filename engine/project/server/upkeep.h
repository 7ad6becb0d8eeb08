/* Copying and verifying a project. Both lock it only for moments, so it can be in use meanwhile. */
#pragma once

#include "proto/document.h"
#include "proto/error.h"

/* Makes `destination` whole or not at all. Returns {ok, records, bytes, lost}; only with `salvage`
 * can records be lost, from the first damaged one on. */
json_t *rf_upkeep_backup(const char *directory, const char *destination, bool salvage,
                         GError **error);

/* Returns {ok, format, records, bytes, snapshot, snapshot_fault?}. `snapshot` is "none", "matches",
 * "rebuilt" or, in a read-only copy, "unsound". */
json_t *rf_upkeep_check(const char *directory, GError **error);
