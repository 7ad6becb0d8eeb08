/* A learner that starts from a model of other rows. */
#pragma once

#include "engine/learning/learners/learner.h"

/* As rf_learner_new, given the bytes of a model file. A learner that can `adopt` a model of its own
 * kind does so. Any other is blended with the model, which has the say until labels come and then
 * for as long as it foresees them better. */
rf_learner *rf_learner_with_prior(const char *name, const rf_schema *schema,
                                  const rf_learner_options *options, GBytes *prior, GError **error);

/* Whether the learner was given a model that has none of the schema's columns, or not its target.
 */
bool rf_prior_is_unused(const rf_learner *learner);
