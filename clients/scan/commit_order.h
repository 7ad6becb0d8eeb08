/* The commits that lead to HEAD, in the order in which they reached its branch.
 *
 * The main line is the chain of first parents. A branch's commits stand just before the merge that
 * brought them in, whatever their dates. So the commits up to one of the main line are exactly its
 * ancestors: all that could be known there. New commits only add to the end. */
#pragma once

#include "clients/scan/repository.h"

typedef struct {
    const char *id;
    const char *parent; /* the first; NULL for a root, and where a shallow history ends */
    int64_t time;       /* of committing, in seconds since 1970 */
    bool main_line;
    bool merge;
    bool has_diff; /* a merge has none, nor has the one commit that is taken of a treeless clone */
} rf_commit_place;

typedef struct {
    rf_commit_place *commits;
    size_t count;
    GStringChunk *ids;
} rf_commit_order;

rf_commit_order *rf_commit_order_new(const rf_repository *repository, GError **error);
void rf_commit_order_free(rf_commit_order *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_commit_order, rf_commit_order_free)

/* How many commits there are up to and with this one; 0 unless it is on the main line. */
size_t rf_commit_order_reach(const rf_commit_order *self, const char *id);
