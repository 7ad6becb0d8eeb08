/* A put as bytes, for the time that it waits for its `replace`. The bytes are the store's format.
 */
#pragma once

#include "engine/project/operations/put_state.h"

/* Read `terms` and `batch` freely. */
typedef struct {
    rf_put_terms terms;
    rf_batch batch;
    GBytes *bytes;
    GPtrArray *memory, *word_lists;
} rf_held_put;

GBytes *rf_held_put_bytes(rf_put_terms terms, const rf_batch *batch);

rf_held_put *rf_held_put_new(GBytes *bytes);
void rf_held_put_free(rf_held_put *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_held_put, rf_held_put_free)
