/* Uncommitted work as a commit, which is made in a temporary place. The repository is only read. */
#pragma once

#include "clients/scan/git/repository.h"

typedef struct rf_work_tree rf_work_tree;

/* Takes what is staged, what is edited, and new source files that git does not ignore. */
rf_work_tree *rf_work_tree_new(const rf_repository *repository, GError **error);
void rf_work_tree_free(rf_work_tree *self);

/* The repository, with that commit as its `head`. With no such work, the head is what it was. */
const rf_repository *rf_work_tree_repository(const rf_work_tree *self);
