/* A model at work on the rows of another table, whose columns it finds by name. It scores its
 * answers on those rows that have a label. */
#pragma once

#include "engine/learning/learners/models/model.h"

typedef struct rf_predictor rf_predictor;

/* Borrows both. A class that only the table has is added to the model's, and is never predicted. */
rf_predictor *rf_predictor_new(rf_model *model, const rf_schema *table);
void rf_predictor_free(rf_predictor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_predictor, rf_predictor_free)

/* The model's columns that the table lacks. The caller frees the list. */
rf_names *rf_predictor_absent(const rf_predictor *self);

/* The answers, in the model's classes, valid until the next call. The rows' `classes` may be NULL,
 * or RF_NO_CLASS. */
const rf_answers *rf_predictor_answer(rf_predictor *self, const rf_examples *rows);

/* How many rows have been scored, and their scores as in a report. */
size_t rf_predictor_tested(const rf_predictor *self);
json_t *rf_predictor_scores(const rf_predictor *self);
