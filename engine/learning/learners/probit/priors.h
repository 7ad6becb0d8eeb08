/* What `probit` may believe before its labels, and the choice among those beliefs. */
#pragma once

#include "engine/learning/learners/probit/features.h"
#include "engine/learning/learners/probit/posterior.h"

typedef enum {
    RF_PRIOR_BIGGER,
    RF_PRIOR_SMALLER,
    RF_PRIOR_OPEN,
    RF_PRIOR_SHARP,
    RF_PRIOR_REFERENCE,
    RF_PRIOR_COUNT
} rf_prior;

/* Completes "it starts from ...". */
const char *rf_prior_words(rf_prior prior);

typedef enum {
    RF_STANCE_USUAL,    /* the class is the target */
    RF_STANCE_DOUBTFUL, /* it is, but what was learned before has stopped holding */
    RF_STANCE_NEUTRAL,  /* it is another class, of which nothing is known */
    RF_STANCE_COUNT
} rf_stance;

/* Labelled rows to fit one class to; a borrowed view. */
typedef struct {
    const rf_features *map;
    const double *features; /* of the examples */
    rf_examples examples;
    rf_class class;
    rf_stance stance;
    const rf_posterior *reference; /* what the reference rows say of the class, or NULL */
    size_t rest_step; /* of the rows outside the class, one in so many is learned, for them all */
} rf_class_task;

/* For how many rows one is learned, or 0 if it is left out. `turn` is any number that has nothing
 * to do with the row's content. */
static inline double rf_share_learned(bool in_class, size_t turn, size_t rest_step) {
    return in_class ? 1 : turn % rest_step == 0 ? (double)rest_step : 0;
}

/* Learns the rows from the prior that predicts it best, and says which that is. */
rf_posterior *rf_fit_class(const rf_class_task *self, rf_prior *chosen);
