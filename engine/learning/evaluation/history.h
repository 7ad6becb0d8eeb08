/* A learner's scores over spans of eras. All spans have the same length, which doubles
 * when there would be too many. */
#pragma once

#include "engine/learning/evaluation/scores.h"

enum { RF_MOST_SPANS = 20 };

typedef struct rf_history rf_history;

/* Borrows the schema. */
rf_history *rf_history_new(const rf_schema *schema);
void rf_history_free(rf_history *self);

/* The number of eras that the open span still takes; at least 1. */
size_t rf_history_room(const rf_history *self);

/* The scores in the open span. */
rf_scores *rf_history_scores(const rf_history *self);

/* Counts eras, no more than there is room for, after their rows were added to the scores. */
void rf_history_advance(rf_history *self, size_t eras, size_t tested);

/* Adds the learner's scores to the `history` list of a `report` reply, which is empty or has other
 * learners' scores over the same eras. Spans with no tested row are left out. */
void rf_history_report(const rf_history *self, const char *learner, json_t *spans);

void rf_history_save(const rf_history *self, rf_writer *out);
void rf_history_load(rf_history *self, rf_reader *in);
