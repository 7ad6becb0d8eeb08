/* Whether the deciding learner ranks the fair rows better than chance and than size alone. */
#pragma once

#include "engine/learning/learners/learner.h"

typedef struct rf_verdict rf_verdict;

rf_verdict *rf_verdict_new(const rf_schema *schema);
void rf_verdict_free(rf_verdict *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_verdict, rf_verdict_free)

/* Notes those of the tested rows that are marked fair, in bounded memory. */
void rf_verdict_add(rf_verdict *self, const rf_examples *tested, const rf_answers *answers);

/* The `verdict` map of a `report` reply. */
json_t *rf_verdict_document(const rf_verdict *self);

void rf_verdict_save(const rf_verdict *self, rf_writer *out);
void rf_verdict_load(rf_verdict *self, rf_reader *in);
