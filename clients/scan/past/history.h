/* A stretch of a log, with what each commit did to the lines of the product's code. */
#pragma once

#include "clients/scan/fixes/judgements.h"
#include "clients/scan/git/diffs.h"
#include "clients/scan/past/sources.h"

/* A commit that changes more of the product's files sweeps, and is no fix whatever it says. */
enum { RF_MOST_FILES_IN_FIX = 30 };

/* Only commits of the main line, and work that a silent merge brought, have changes. */
typedef struct {
    const rf_change *changes;
    uint32_t count;
    uint32_t edited_files; /* not those that it only renamed */
} rf_commit_changes;

typedef struct {
    const rf_log *log;
    const rf_judgement *judgements;
    size_t first;               /* the number of the first commit whose changes were read */
    rf_commit_changes *commits; /* as in the log */
    rf_names *paths;
    rf_source_path *sources; /* by path */
    size_t read;             /* commits that were not in the cache */
    size_t lost_renames;     /* added files that may have been renamed, for all that is known */
    size_t absent;           /* changes whose contents the clone lacks */
    GArray *changes;
    GBytes *files;
    rf_cache *lists, *diffs;
} rf_code_history;

/* Reads the commits that bear on the code as it stood at `time` and later. Borrows the log and its
 * judgements. */
rf_code_history *rf_code_history_new(const rf_git_access *access, const rf_log *log,
                                     const rf_judgement *judgements, const json_t *options,
                                     int64_t time, GError **error);
void rf_code_history_free(rf_code_history *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_code_history, rf_code_history_free)

/* Gives the changes their diffs, which is the slow part. It drops those of paths whose kind has
 * been set to something other than code meanwhile. */
bool rf_code_history_compare(rf_code_history *self, const rf_git_access *access, GError **error);

static inline bool rf_code_history_is_fix(const rf_code_history *self, size_t commit) {
    return self->judgements[commit].fix == RF_FIX &&
           self->commits[commit].edited_files <= RF_MOST_FILES_IN_FIX;
}

/* Whether the clone lacks so many old files that the history of lines is not to be trusted. */
static inline bool rf_code_history_has_gaps(const rf_code_history *self) {
    return 5 * self->absent > self->changes->len;
}
