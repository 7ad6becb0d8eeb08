/* The latest commits that lead to a tip, in the order in which they reached its branch.
 *
 * The main line is the chain of first parents. A branch's commits stand just before the merge that
 * brought them in, whatever their dates. So the commits up to one of the main line are exactly its
 * ancestors: all that could be known there. */
#pragma once

#include "clients/scan/git/repository.h"
#include "proto/names.h"

enum { RF_DAY_SECONDS = 24 * 60 * 60 };

typedef struct {
    const char *id;
    const char *parent;  /* the first; NULL for a root */
    const char *message; /* UTF-8 */
    /* Of committing, in seconds since 1970. It never falls along the main line, and no commit is
     * later than the merge that brought it in. */
    int64_t time;
    uint32_t author;  /* a number in the log's `authors` */
    uint32_t brought; /* by a merge: this many commits, which stand just before it */
    bool main_line;
    bool merge;
    bool is_edge; /* the log or the clone ends here, so what it changed is unknown */
} rf_commit;

typedef struct {
    rf_commit *commits; /* oldest first; the first and the last are on the main line */
    size_t count;
    bool is_cut;       /* the clone lacks a part of the time that was asked for */
    rf_names *authors; /* their addresses, after the tip's .mailmap */
    GStringChunk *strings;
} rf_log;

/* Goes back from the commit `tip` to the last one that is more than `days` older. */
rf_log *rf_log_new(const rf_repository *repository, const char *tip, int64_t days, GError **error);
void rf_log_free(rf_log *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_log, rf_log_free)

static inline const rf_commit *rf_log_tip(const rf_log *self) {
    return &self->commits[self->count - 1];
}

/* The number of the main line's last commit before that time, or RF_NONE. */
uint32_t rf_log_last_before(const rf_log *self, int64_t time);

/* The number of a commit of the main line, or RF_NONE. */
uint32_t rf_log_find(const rf_log *self, const char *id);

/* A time as "2024-03-31" or in another form of g_date_time_format, in UTC. The caller frees it. */
char *rf_date_text(int64_t time, const char *format);
