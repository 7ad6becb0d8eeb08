/* Follows each line of code through the diffs of the main line.
 *
 * A line carries the commits that shaped it: a replacement inherits from the lines that it
 * replaces, a line that one commit moves keeps what it had, and a deletion marks the line before.
 */
#pragma once

#include "clients/scan/past/branch.h"

typedef struct {
    rf_authorship past;
    uint32_t row; /* that it stands for in the table that awaits fixes, or RF_NONE */
} rf_line;

typedef struct {
    GArray *lines; /* of rf_line; those past its end have no known past */
    GArray *edits; /* of rf_edit, oldest first */
} rf_followed_file;

typedef struct rf_walk rf_walk;

/* Stands before the history's first commit. Borrows the history. */
rf_walk *rf_walk_new(const rf_code_history *history);
void rf_walk_free(rf_walk *self);

/* Goes on up to and with a commit of the main line. Unless `fixes` is NULL, each fix on the way
 * adds 1 to it, shared equally among its hunks in lines that stand for a row. */
void rf_walk_to(rf_walk *self, size_t commit, double *fixes);

/* The file at a path, which now has at least that many lines. */
rf_followed_file *rf_walk_file(rf_walk *self, uint32_t path, size_t lines);

/* Makes no line stand for a row. */
void rf_walk_forget_rows(rf_walk *self);

rf_commit_sets *rf_walk_sets(rf_walk *self);
