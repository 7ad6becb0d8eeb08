/* Tells which of the files that a commit added are files that it deleted. */
#pragma once

#include "clients/scan/git/diffs.h"

/* Takes for each commit a GArray of rf_change, or NULL, and makes one change of each such pair.
 * Counts as `lost` the added files of commits that have too many pairs to compare. */
bool rf_renames_find(const rf_git_access *access, const rf_names *paths, GArray *const *commits,
                     size_t count, size_t *lost, GError **error);

/* The last part of a path. */
static inline const char *rf_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
