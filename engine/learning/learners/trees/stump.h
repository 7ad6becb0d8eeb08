/* A tree of one question, chosen by entropy: what `boost` boosts unless it is told otherwise. */
#pragma once

#include "engine/learning/learners/trees/sorted.h"

/* A learner that has learned the training set's rows under these weights, and can learn no more. */
rf_learner *rf_stump_new(const rf_training_set *set, const rf_sorted *rows, const double *weights);

/* One that is yet to be thawed. */
rf_learner *rf_stump_blank(const rf_legend *legend);
