/* One learner's scores for every class, from tallies of its answers, in bounded memory. */
#pragma once

#include "engine/learning/learners/learner.h"

/* The counts are sums of weights. A ratio whose denominator is zero is NAN. */
typedef struct {
    double a, b, c, d, acc, pd, pf, prec, f, g;
} rf_class_scores;

typedef struct rf_scores rf_scores;

/* Borrows the schema. Rows from before a class was added count as its `a`. */
rf_scores *rf_scores_new(const rf_schema *schema);
/* Smaller and quicker, for scores that will be condensed. Their `auc` has no strict bound. */
rf_scores *rf_scores_new_coarse(const rf_schema *schema);
rf_scores *rf_scores_copy(const rf_scores *self);
void rf_scores_free(rf_scores *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_scores, rf_scores_free)

/* Counts `count` rows. No answer is a miss for the actual class. `weights` may be NULL. */
void rf_scores_add(rf_scores *self, const rf_class *actual, const double *weights,
                   const rf_answers *answers, size_t count);

/* Takes in `other`, unless that is NULL, and shrinks. `other` is left fit only to be freed. */
void rf_scores_condense(rf_scores *self, rf_scores *other);

rf_class_scores rf_scores_of(const rf_scores *self, rf_class class);

/* Within 0.005 of exact; NAN unless rows in and out of the class were answered. While there
 * are two classes they share one figure, from the chances of the target. */
double rf_scores_auc(const rf_scores *self, rf_class class);

/* {"classes": {name: {"a": ..., "auc": ...}}}. Whole counts are integers. */
json_t *rf_scores_document(const rf_scores *self);

void rf_scores_save(const rf_scores *self, rf_writer *out);
void rf_scores_load(rf_scores *self, rf_reader *in);
