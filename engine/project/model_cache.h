/* One learner's trainer, which is brought into step with the timeline when it is asked for.
 *
 * Checkpoints of the trainer bound what a correction costs: learning resumes from the latest one
 * before the lesson that changed. */
#pragma once

#include "engine/learning/training/lineup.h"
#include "engine/project/ledger/ledger.h"

typedef struct rf_model_cache rf_model_cache;

/* For the learner at that place of the lineup. Borrows both. */
rf_model_cache *rf_model_cache_new(const rf_ledger *ledger, const rf_lineup *lineup, size_t place);
void rf_model_cache_free(rf_model_cache *self);

/* Whether it has a trainer, and nothing that this has learned has changed since. */
bool rf_model_cache_holds(const rf_model_cache *self);

/* How many lessons it has yet to learn, or to learn again. */
size_t rf_model_cache_left(const rf_model_cache *self);

/* Goes back to a state that still holds. Caches that have done so may learn side by side. */
void rf_model_cache_rewind(rf_model_cache *self);

/* Learns so many lessons, or all that are left. */
void rf_model_cache_learn(rf_model_cache *self, size_t lessons);

/* The trainer, having learned the whole timeline. Valid until the ledger changes. */
rf_trainer *rf_model_cache_trainer(rf_model_cache *self);

/* Learns what is left, unless that is too little to be worth making a trainer for. */
void rf_model_cache_catch_up_for_saving(rf_model_cache *self);

/* Whether it has learned much since the last `save`. */
bool rf_model_cache_is_worth_saving(const rf_model_cache *self);

/* The checkpoints. Those that are loaded share the bytes of `snapshot`, which `in` reads. */
void rf_model_cache_save(rf_model_cache *self, rf_writer *out);
void rf_model_cache_load(rf_model_cache *self, GBytes *snapshot, rf_reader *in);
