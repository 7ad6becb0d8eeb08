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
} rf_lesson;

/* Learns the lesson from the prior that predicts it best, and says which that is. */
rf_posterior *rf_lesson_fit(const rf_lesson *self, rf_prior *chosen);
