/* Labelled rows under study, and which of them a learner or a ranker may see. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/frame.h"

/* Borrows all that it points to. */
typedef struct {
    const rf_schema *schema;
    rf_examples rows;
    size_t folds, repeats;
    rf_learner_options options; /* its seed also draws the folds */

    /* These act on training rows alone, in this order. */
    double min_weight; /* lighter rows are dropped, as are those of no weight */
    bool cleanses; /* of rows with equal measures one is kept, or none if their classes differ */
    bool rescales; /* weights say only how rows compare, so their mean is brought to 1 */

    void (*progress)(size_t done, size_t total); /* or NULL; never called twice at once */
} rf_study;

/* Whether there is something to learn: measures, and rows to train on from two classes or more. */
bool rf_study_check(const rf_study *self, GError **error);

/* Whether the learners, whose list ends with NULL, can be made, and none is named twice. */
bool rf_study_check_learners(const rf_study *self, const char *const *learners, GError **error);

/* Fills `frame` with those of the listed rows (all, if NULL) that may be trained on, and returns a
 * view of it. */
rf_examples rf_study_training(const rf_study *self, const uint32_t *picks, size_t count,
                              rf_frame *frame);

/* A frame's rows, with no marks, and with no weights if they are all 1. */
rf_examples rf_plain_examples(const rf_frame *frame);
