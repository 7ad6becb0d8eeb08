/* Cross-validation of some learners, and their models of the whole table. */
#pragma once

#include "engine/workbench/recipe.h"

typedef struct {
    const char *const *learners; /* ends with NULL */
    rf_measure_choice choice;    /* made in each fold */
    bool describes, draws;       /* add each learner's `model` and `dot`, learned from all rows */

    const rf_frame *costs;   /* see costs.h; or NULL */
    double (*seconds)(void); /* with costs: a clock of the calling thread's work */
    double cost_of_a_second;
} rf_crossval;

/* The report, in the shape of the engine's, with counts summed over folds and repeats. Costs are
 * for one pass over the rows. */
json_t *rf_crossval_run(const rf_crossval *self, const rf_study *study, GError **error);

/* Adds to a learner's part of a report the `model` and `dot` that were asked for. */
void rf_crossval_show_model(const rf_crossval *self, const rf_learner *learner, json_t *document);
