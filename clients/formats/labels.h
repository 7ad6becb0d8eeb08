/* The cells of a file's goal, as classes. */
#pragma once

#include "clients/formats/guessing/goal.h"
#include "clients/formats/reading/memo.h"

/* The classes of the reader's records. New ones are added to the schema. If the goal is a count,
 * `counts` gets its numbers, and may be written three past the last. */
bool rf_read_labels(rf_goal *self, rf_memo *memo, rf_class *classes, double *counts,
                    GError **error);
