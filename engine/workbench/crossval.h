/* Cross-validation of some learners, and their models of the whole table. */
#pragma once

#include "engine/learning/folds/folds.h"
#include "engine/learning/rankers/ranker.h"

typedef struct {
    const char *const *learners; /* ends with NULL */
    const rf_ranker *ranker;     /* chooses the measures in each fold; NULL for all of them */
    size_t top;                  /* how many; 0 for the subset that the ranker selects */
    bool describes, draws;       /* add each learner's `model` and `dot`, learned from all rows */

    const rf_frame *costs;   /* see costs.h; or NULL */
    double (*seconds)(void); /* with costs: a clock of the calling thread's work */
    double cost_of_a_second;
} rf_crossval;

/* The report, in the shape of the engine's, with counts summed over folds and repeats. Costs are
 * for one pass over the rows. */
json_t *rf_crossval_run(const rf_crossval *self, const rf_study *study, GError **error);
