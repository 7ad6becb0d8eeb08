/* A trained learner that stands alone, and the bytes of its file. docs/models.md has the format. */
#pragma once

#include "engine/learning/learners/learner.h"

enum { RF_MODEL_FORMAT = 1, RF_MAX_MODEL_BYTES = 1 << 30, RF_MODEL_HEADER_BYTES = 32 };

/* Read the fields freely. */
typedef struct {
    rf_schema *schema;
    rf_learner *learner; /* it predicts and describes itself, and learns no more */
    json_t *description; /* `learner`, its options, the schema, `rows` and `rows_held` */
} rf_model;

/* The file for a learner that was made with this schema and these options, and has learned `rows`
 * rows. NULL if it would be past the limit. */
GBytes *rf_model_bytes(const rf_learner *learner, const rf_schema *schema,
                       const rf_learner_options *options, size_t rows, GError **error);

/* Checks a file of `length` bytes by its start alone, which is its header or all that there is. */
bool rf_model_check_header(const void *start, uint64_t length, GError **error);

/* Refuses bytes that are no model, or a damaged or a newer one. */
rf_model *rf_model_new(GBytes *bytes, GError **error);
void rf_model_free(rf_model *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_model, rf_model_free)
