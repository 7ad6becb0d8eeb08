/* Sets of commits that share their parts, so that each line of code can carry one. */
#pragma once

#include "proto/names.h"

/* A commit's number stands for the set of it alone, and RF_NONE for the empty set. */
typedef uint32_t rf_commit_set;

typedef struct rf_commit_sets rf_commit_sets;

rf_commit_sets *rf_commit_sets_new(size_t commit_count);
void rf_commit_sets_free(rf_commit_sets *self);

rf_commit_set rf_commit_sets_join(rf_commit_sets *self, rf_commit_set one, rf_commit_set other);

/* Starts a new list of commits, and returns it: a GArray of uint32_t, valid until the next. */
const GArray *rf_commit_sets_start_list(rf_commit_sets *self);

/* Adds to that list those of the set's commits that it lacks. */
void rf_commit_sets_list(rf_commit_sets *self, rf_commit_set set);

bool rf_commit_sets_has_listed(const rf_commit_sets *self, uint32_t commit);
