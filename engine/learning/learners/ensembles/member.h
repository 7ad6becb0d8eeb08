/* A learner within another. */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"

/* Whether the name is that of a learner that an ensemble can hold. */
bool rf_member_check(const char *name, const rf_schema *schema, const rf_learner_options *options,
                     GError **error);

/* A new learner, of a name that was checked, that has learned these examples and no others. */
rf_learner *rf_member_new(const char *name, const rf_schema *schema,
                          const rf_learner_options *options, const rf_examples *examples);

/* The same, yet to be thawed. */
rf_learner *rf_member_blank(const char *name, const rf_schema *schema,
                            const rf_learner_options *options);

/* The most training rows that one of the members holds. */
size_t rf_members_rows_held(rf_learner *const *members, size_t count);

/* Appends the member's model, indented. */
void rf_member_describe(rf_learner *self, GString *words);

/* Adds the member's chances to a method's scores, for the rows that it answers. */
void rf_member_add_chances(rf_learner *self, const rf_legend *legend, const rf_block *block,
                           double *scores);
