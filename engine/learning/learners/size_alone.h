/* The learner that stands in for a model which is worse than size alone. Its risk rises with the
 * size and reads no other measure. */
#pragma once

#include "engine/learning/learners/learner.h"

rf_learner *rf_size_alone_new(const rf_schema *schema);
