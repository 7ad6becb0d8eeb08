/* The scores, fold by fold, of every treatment in a grid of ranker by top n by learner. */
#pragma once

#include "engine/learning/folds/folds.h"
#include "engine/learning/rankers/ranker.h"

typedef enum { RF_PD, RF_PF, RF_G, RF_AUC, RF_SCORE_COUNT } rf_score;
extern const char *const RF_SCORE_NAMES[RF_SCORE_COUNT];

/* Borrows all that it points to. */
typedef struct {
    const rf_ranker *const *rankers;
    size_t ranker_count;
    const size_t *tops; /* rising; the last is the number of measures */
    size_t top_count;
    const char *const *learners; /* ends with NULL */
    size_t learner_count;
} rf_treatments;

typedef struct {
    size_t ranker, top, learner; /* places in those lists */
} rf_treatment;

static inline size_t rf_treatment_count(const rf_treatments *grid) {
    return grid->ranker_count * grid->top_count * grid->learner_count;
}

static inline size_t rf_treatment_number(const rf_treatments *grid, rf_treatment treatment) {
    return (treatment.ranker * grid->top_count + treatment.top) * grid->learner_count +
           treatment.learner;
}

static inline rf_treatment rf_treatment_at(const rf_treatments *grid, size_t number) {
    size_t cell = number / grid->learner_count;
    return (rf_treatment){cell / grid->top_count, cell % grid->top_count,
                          number % grid->learner_count};
}

/* The target's score s for treatment t in fold f is at [(t * RF_SCORE_COUNT + s) * folds + f],
 * counting folds over all repeats. The floor's scores follow the last treatment's. The caller
 * checks the study and the learners first, and frees the result. */
double *rf_trials_run(const rf_treatments *grid, const rf_study *study);
