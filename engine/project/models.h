/* The learners of a project. All here is a cache of what the ledger's timeline teaches.
 *
 * Only the deciding learner is needed for most replies. Each of the others learns when it is asked
 * for. A snapshot holds them all, as far as they have come. */
#pragma once

#include "engine/learning/training/lineup.h"
#include "engine/project/ledger/ledger.h"

typedef struct rf_models rf_models;

/* Borrows the ledger. */
rf_models *rf_models_new(const rf_ledger *ledger);
void rf_models_free(rf_models *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_models, rf_models_free)

/* The model file that the settings hold as their `prior`, or NULL. */
GBytes *rf_settings_prior(const json_t *settings);

/* Whether the learners that these settings name can be made. */
bool rf_models_can_run(const rf_schema *schema, const json_t *settings, GError **error);

/* The learners that are wanted beside the deciding one. */
typedef struct {
    bool all;
    const char *name; /* or NULL */
} rf_others;

/* The most lessons that one of these, or the deciding learner, has yet to learn. */
size_t rf_models_left(rf_models *self, rf_others others);

/* Whether the deciding learner can go on from where it is, with nothing to learn again. */
bool rf_models_can_go_on(rf_models *self);

/* Learns a few hundred lessons: the deciding learner's first, as more requests wait for those. */
void rf_models_step(rf_models *self, rf_others others);

/* The deciding learner's trainer, having learned the whole timeline. Valid until the ledger
 * changes.
 */
rf_trainer *rf_models_trainer(rf_models *self);

/* Likewise the learner of that name, or NULL if it does not run. */
rf_learner *rf_models_learner(rf_models *self, const char *name);

/* The learners' fields of a `report` reply. */
json_t *rf_models_report(rf_models *self);

/* As the functions of engine/project/engine.h. */
GBytes *rf_models_snapshot(rf_models *self);
void rf_models_restore(rf_models *self, GBytes *snapshot);

bool rf_models_equal(rf_models *self, rf_models *other);
