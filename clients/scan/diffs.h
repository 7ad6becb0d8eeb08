/* What each commit says and changes, as git tells it. Git is asked once for each commit. */
#pragma once

#include "clients/scan/cache.h"
#include "clients/scan/commit_order.h"
#include "clients/scan/jobs.h"

typedef struct {
    char status;          /* A(dded), D(eleted), R(enamed), or another letter for modified */
    bool edited;          /* false for a change of name or mode alone */
    const char *path;     /* after the commit */
    const char *old_path; /* before it */
    uint32_t churn;       /* lines added and deleted; 0 if they were not counted */
} rf_file_diff;

/* Its strings last as long as the cache. */
typedef struct {
    const char *author, *message;
    GArray *files; /* of rf_file_diff; the caller's, which each read fills anew */
} rf_diff;

/* Puts in the cache the diffs that it lacks, of all commits that have one, and counts them. */
bool rf_diffs_fetch(const rf_repository *repository, const rf_commit_order *order, rf_cache *cache,
                    rf_progress_function *progress, size_t *fetched, GError **error);

/* Reads a fetched diff. */
void rf_diffs_read(rf_cache *cache, const rf_commit_place *commit, rf_diff *diff);
