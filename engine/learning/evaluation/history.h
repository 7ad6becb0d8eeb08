/* The scores of several learners over spans of eras. All spans have the same length, which doubles
 * when there would be too many. */
#pragma once

#include "engine/learning/evaluation/scores.h"

enum { RF_MOST_SPANS = 20 };

typedef struct rf_history rf_history;

/* Borrows the schema, and the learners' names, which end with NULL. */
rf_history *rf_history_new(const rf_schema *schema, const char *const *learners);
void rf_history_free(rf_history *self);

/* The number of eras that the open span still takes; at least 1. */
size_t rf_history_room(const rf_history *self);

/* One learner's scores in the open span. */
rf_scores *rf_history_scores(const rf_history *self, size_t learner);

/* Counts eras, no more than there is room for, after their rows were added to the scores. */
void rf_history_advance(rf_history *self, size_t eras, size_t tested);

/* The `history` list of a `report` reply. Spans with no tested row are left out. */
json_t *rf_history_document(const rf_history *self);

void rf_history_save(const rf_history *self, rf_writer *out);
void rf_history_load(rf_history *self, rf_reader *in);
