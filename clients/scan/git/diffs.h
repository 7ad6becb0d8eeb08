/* The lines in which two versions of a file differ, as git finds them. */
#pragma once

#include "clients/scan/git/changes.h"

/* `old_count` lines from `old_first`, which counts from 0, were replaced with `new_count` lines. */
typedef struct {
    uint32_t old_first, old_count, new_count;
} rf_hunk;

/* A hash of a line's text without its spaces. It is odd if the line is long enough to be told by.
 */
typedef uint32_t rf_line_hash;

/* The hunks are in the file's order. */
typedef struct {
    uint32_t hunk_count;
    uint32_t line_count; /* deleted and added */
    rf_hunk hunks[];
} rf_diff;

/* For each hunk, those of its old lines and then those of its new ones. */
static inline const rf_line_hash *rf_diff_lines(const rf_diff *self) {
    return (const rf_line_hash *)(self->hunks + self->hunk_count);
}

/* What a commit did to one source file. */
typedef struct {
    uint32_t old_path, path;         /* they differ in a rename */
    const char *old_blob, *new_blob; /* NULL where there is no file */
    const rf_diff *diff;             /* NULL if a version is absent or too large */
    bool is_absent;
} rf_change;

/* Gives each change its diff, which lasts as long as the cache. */
bool rf_diffs_find(const rf_git_access *access, rf_cache *cache, rf_change *changes, size_t count,
                   GError **error);
