/* The learners that run side by side, each in a trainer of its own. The first decides. */
#pragma once

#include "engine/learning/training/trainer.h"

#define RF_DEFAULT_LEARNERS "probit,zeror,nb,knn,oner"

typedef struct {
    const char *const *learners; /* ends with NULL; `zeror`, the floor, is added if absent */
    rf_learner_options options;
    GBytes *prior; /* a model file that the deciding learner starts from, or NULL */
} rf_lineup;

/* With the floor. */
size_t rf_lineup_count(const rf_lineup *self);
const char *rf_lineup_name(const rf_lineup *self, size_t place);

/* A new trainer for one of the learners. Fails on one that is unknown or named before. */
rf_trainer *rf_lineup_trainer(const rf_lineup *self, size_t place, const rf_schema *schema,
                              GError **error);

/* An array that owns a new trainer for each of them. */
GPtrArray *rf_lineup_trainers(const rf_lineup *self, const rf_schema *schema, GError **error);

/* The fields of a `report` reply, from trainers that were all given the same. */
json_t *rf_lineup_report(const GPtrArray *trainers);
