/* The two commits between which a change lies. docs/review.md has the forms that users write. */
#pragma once

#include "clients/scan/review/work_tree.h"
#include "proto/names.h"

/* Read the fields freely. */
typedef struct {
    const rf_repository *repository; /* one that has both commits */
    char *base;                      /* NULL for a change that starts from nothing */
    char *tip;
    char *against; /* the base as a person knows it */
    bool has_uncommitted;
    rf_names *commits; /* those that lead to the tip and not to the base */
    rf_work_tree *work_tree;
} rf_range;

/* Borrows the repository. `written` is NULL for the branch's own work. */
rf_range *rf_range_new(const rf_repository *repository, const char *written, GError **error);
void rf_range_free(rf_range *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_range, rf_range_free)

static inline bool rf_range_holds(const rf_range *self, const char *commit) {
    return rf_names_find(self->commits, rf_text_of(commit)) != RF_NONE;
}
