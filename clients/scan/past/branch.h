/* Tells which of the commits that a silent merge brought wrote each line of the merge's diff.
 *
 * Lines are known by their text, since their places on the branch are not those on the main line.
 */
#pragma once

#include "clients/scan/past/commit_sets.h"
#include "clients/scan/past/history.h"

/* A commit, and the lines that it added and deleted in one file. */
typedef struct {
    uint32_t commit, lines;
} rf_edit;

/* The commit that wrote a line last, and all that shaped it. Both may be RF_NONE. */
typedef struct {
    uint32_t writer;
    rf_commit_set commits;
} rf_authorship;

typedef struct rf_branch rf_branch;
typedef struct rf_branch_file rf_branch_file;

rf_branch *rf_branch_new(const rf_code_history *history, size_t merge, rf_commit_sets *sets);
void rf_branch_free(rf_branch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_branch, rf_branch_free)

/* The branch's file that a change of the merge brings in, perhaps under a folder; or NULL. */
const rf_branch_file *rf_branch_file_of(const rf_branch *self, const rf_change *change);

/* Of rf_edit, oldest first. There is at least one. */
const GArray *rf_branch_file_edits(const rf_branch_file *file);

/* Of a line that the merge adds; none if its text does not tell. */
rf_authorship rf_branch_file_added(const rf_branch_file *file, rf_line_hash line);

/* The commit that deleted a line of the main line, or RF_NONE. */
uint32_t rf_branch_file_deleter(const rf_branch_file *file, rf_line_hash line);
