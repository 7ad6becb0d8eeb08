/* A repository's commits as changes to files that keep their identity through renames. */
#pragma once

#include "clients/scan/diffs.h"
#include "clients/scan/fixes.h"

typedef enum {
    RF_CREATED,
    RF_EDITED,
    RF_CARRIED, /* moved, deleted, or edited by a sweeping commit: no work on the file itself */
} rf_file_change_kind;

typedef struct {
    uint32_t file; /* the same through renames */
    uint32_t path; /* after the change; a number in `paths` */
    uint32_t churn;
    rf_file_change_kind kind;
} rf_file_change;

/* A merge has no changes. */
typedef struct {
    const char *message;
    uint32_t author;
    rf_fix_kind fix;
    bool sweeping;
    size_t first_change, change_count;
} rf_commit;

/* A point in history is a `reach`: the count of commits up to it, in their order. */
typedef struct {
    rf_commit_order *order;
    rf_commit *commits; /* as in `order` */
    rf_file_change *changes;
    rf_names *paths;
    uint32_t *first_files; /* by path: the file that it named before any change, or RF_NONE */
    size_t file_count;
    size_t fetched; /* commits that were not in the cache */
    rf_cache *cache;
} rf_git_history;

/* `cache_directory` may be NULL. */
rf_git_history *rf_git_history_new(const rf_repository *repository, const rf_fix_patterns *patterns,
                                   const char *cache_directory, rf_progress_function *progress,
                                   GError **error);
void rf_git_history_free(rf_git_history *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_git_history, rf_git_history_free)

/* The last commit within a reach. */
static inline const rf_commit_place *rf_git_history_commit_at(const rf_git_history *self,
                                                              size_t reach) {
    return &self->order->commits[reach - 1];
}

/* Whether the commit of this number is a fix that counts. */
static inline bool rf_git_history_is_fix(const rf_git_history *self, size_t number) {
    return self->commits[number].fix == RF_FIX && !self->commits[number].sweeping;
}
