/* The loop of eras: test each on the models of those before it, then learn it.
 *
 * Its state is a pure function of the surveys, examples and closings that it is given, in order,
 * however the examples are cut into calls. */
#pragma once

#include "engine/learning/evaluation/competence.h"
#include "engine/learning/evaluation/scores.h"

enum { RF_SURVEY_ROWS = 1024 };

#define RF_DEFAULT_LEARNERS "probit,zeror,nb,knn,oner"

/* Whether enough modules have come or changed since a survey of `surveyed` to call for another. */
static inline bool rf_survey_is_due(size_t surveyed, size_t changed) {
    return changed * 4 > surveyed;
}

typedef struct {
    const char *const *learners; /* ends with NULL; the first decides; `zeror` is added if absent */
    rf_learner_options options;
    bool judges;   /* also keep the fair scores, the verdict and the mode */
    GBytes *prior; /* a model file that the deciding learner starts from, or NULL */
} rf_trainer_options;

typedef struct rf_trainer rf_trainer;

/* Borrows the schema. Fails on a learner that is unknown or repeated. */
rf_trainer *rf_trainer_new(const rf_schema *schema, const rf_trainer_options *options,
                           GError **error);
void rf_trainer_free(rf_trainer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_trainer, rf_trainer_free)

/* Whether anything in it would make use of a survey. */
bool rf_trainer_takes_surveys(const rf_trainer *self);
void rf_trainer_survey(rf_trainer *self, const rf_block *sample);

/* Adds examples to the open era, closing it at each RF_MARK_CLOSES_ERA. An era is tested only if
 * some row has been learned before it. */
void rf_trainer_add(rf_trainer *self, const rf_examples *examples);

/* Closes the open era, which counts as an era even if it is empty. */
void rf_trainer_close_era(rf_trainer *self);

/* The running learner of that name, or NULL. A NULL name gives the deciding one. */
rf_learner *rf_trainer_learner(const rf_trainer *self, const char *name);

/* The deciding learner's scores over all tested rows, and the number of those rows. */
const rf_scores *rf_trainer_scores(const rf_trainer *self);
size_t rf_trainer_tested(const rf_trainer *self);

/* NULL unless it judges. */
const rf_competence *rf_trainer_competence(const rf_trainer *self);

/* The fields of a `report` reply. */
json_t *rf_trainer_report(const rf_trainer *self);

/* `load` fills a new trainer that has the same schema and options. */
void rf_trainer_save(const rf_trainer *self, rf_writer *out);
void rf_trainer_load(rf_trainer *self, rf_reader *in);
