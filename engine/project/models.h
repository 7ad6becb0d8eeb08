/* The trainer of a project, kept in step with the ledger's timeline. All here is a cache.
 *
 * Checkpoints of the trainer bound what a correction costs: learning resumes from the latest one
 * before the lesson that changed. A snapshot is those checkpoints. */
#pragma once

#include "engine/learning/training/trainer.h"
#include "engine/project/ledger/ledger.h"

typedef struct rf_models rf_models;

/* Borrows the ledger. */
rf_models *rf_models_new(const rf_ledger *ledger);
void rf_models_free(rf_models *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_models, rf_models_free)

/* The model file that the settings hold as their `prior`, or NULL. */
GBytes *rf_settings_prior(const json_t *settings);

/* A new trainer for these settings. */
rf_trainer *rf_trainer_for(const rf_schema *schema, const json_t *settings, GError **error);

/* The trainer, having learned the whole timeline. Valid until the ledger changes. */
rf_trainer *rf_models_trainer(rf_models *self);

/* As the functions of engine/project/engine.h. */
GBytes *rf_models_snapshot(rf_models *self);
void rf_models_restore(rf_models *self, GBytes *snapshot);

bool rf_models_equal(rf_models *self, rf_models *other);
