/* Which files a commit has, and which files commits changed. No file's content is read. */
#pragma once

#include "clients/scan/git/cache.h"
#include "clients/scan/git/jobs.h"
#include "clients/scan/git/log.h"

/* Where git's slow answers come from and go to. */
typedef struct {
    const rf_repository *repository;
    rf_cache_directory cache_directory;
    rf_progress_function *progress; /* or NULL */
} rf_git_access;

/* Links and submodules are no files. A commit's own files count as changes from nothing. */
typedef struct {
    const char *path;
    const char *old_blob, *new_blob; /* NULL where there is no file */
    bool executable;                 /* afterwards */
} rf_path_change;

/* Takes the next change from a list that one of the calls below gave. Its strings lie there. */
bool rf_next_change(rf_text *list, rf_path_change *change);

/* The list of all of a commit's files. */
GBytes *rf_files_of(const rf_repository *repository, const char *commit, GError **error);

/* For each commit of the log that is wanted, what it changed in its first parent; empty lists for
 * the rest. The caller frees the array, and the lists last as long as the cache. Counts the commits
 * that were not in it. */
rf_text *rf_changes_of(const rf_git_access *access, rf_cache *cache, const rf_log *log,
                       const bool *wanted, size_t *read, GError **error);
