/* One learner in the loop of eras: each is tested on the model of those before it, then learned.
 *
 * Its state is a pure function of what it is given, in order, however the examples are cut into
 * calls. Trainers share nothing, so each may run on a thread of its own. */
#pragma once

#include "engine/learning/evaluation/judge.h"
#include "engine/learning/evaluation/scores.h"
#include "engine/learning/training/outcome_era.h"
#include "engine/learning/training/sampling.h"

typedef struct {
    const char *learner;
    rf_learner_options options;
    bool decides;  /* it then has a judge */
    GBytes *prior; /* a model file that the learner starts from, or NULL */
} rf_trainer_options;

typedef struct rf_trainer rf_trainer;

/* Borrows the schema. */
rf_trainer *rf_trainer_new(const rf_schema *schema, const rf_trainer_options *options,
                           GError **error);
void rf_trainer_free(rf_trainer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_trainer, rf_trainer_free)

/* Says whether the modules are read by risk per line, where size never decides. This changes
 * nothing that is learned or saved. */
void rf_trainer_set_per_line(rf_trainer *self, bool is_per_line);

/* Says when the measures that come from now on were true. */
void rf_trainer_set_date(rf_trainer *self, int64_t time_ms);

/* Shows a sample of the modules at hand. Of two with nothing between them, the first leaves no
 * trace. */
void rf_trainer_see_sample(rf_trainer *self, const rf_block *sample);

/* Adds examples to the open era, closing it at each RF_MARK_CLOSES_ERA. An era is tested only if
 * some row has been learned before it. */
void rf_trainer_add(rf_trainer *self, const rf_examples *examples);

/* Closes the open era, which counts as an era even if it is empty. */
void rf_trainer_close_era(rf_trainer *self);

/* An era of its own; the open one stays open. It leaves the learner with the outcome's sample, so
 * show that of the modules at hand again after it. */
void rf_trainer_add_outcome(rf_trainer *self, const rf_outcome_era *era);

/* These let cells that came late teach. The first replaces the learner with a new one, and the
 * second teaches it rows of closed eras again, unscored, as they now are. Show a sample between
 * them. The scores and the mode stand, and the open era keeps its rows. */
void rf_trainer_unlearn(rf_trainer *self);
void rf_trainer_relearn(rf_trainer *self, const rf_examples *examples);

rf_learner *rf_trainer_learner(const rf_trainer *self);

/* A copy of the learner, which the caller frees. */
rf_learner *rf_trainer_copy_learner(const rf_trainer *self);

/* The scores over all tested rows, and the number of those rows. */
const rf_scores *rf_trainer_scores(const rf_trainer *self);
size_t rf_trainer_tested(const rf_trainer *self);

/* These three are for a trainer that decides. */
const rf_judge *rf_trainer_judge(const rf_trainer *self);

/* What ranks the modules: its learner, or size alone while the learner is worse than that. Valid
 * until the trainer changes. */
rf_learner *rf_trainer_decider(const rf_trainer *self);

/* The `evidence` map of the replies. */
json_t *rf_trainer_evidence(const rf_trainer *self);

/* Adds its part to a `report` reply, which is empty for the trainer that decides. */
void rf_trainer_report(const rf_trainer *self, json_t *report);

/* `load` fills a new trainer that has the same schema and options. */
void rf_trainer_save(const rf_trainer *self, rf_writer *out);
void rf_trainer_load(rf_trainer *self, rf_reader *in);
