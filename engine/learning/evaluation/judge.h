/* Weighs all the evidence on the deciding learner, from labels and from outcomes. It keeps the
 * mode, says what ranks the modules, and tells the one story that every reply shows. */
#pragma once

#include "engine/learning/evaluation/hits.h"
#include "engine/learning/learners/learner.h"

typedef enum { RF_COMMISSIONING, RF_MANAGEMENT } rf_mode;

enum { RF_SWITCHES_KEPT = 16 };

const char *rf_mode_name(rf_mode mode);

typedef struct rf_judge rf_judge;

rf_judge *rf_judge_new(const rf_schema *schema);
void rf_judge_free(rf_judge *self);

/* As the trainer's functions of these names. `era` is the number that a switch of mode gets. */
void rf_judge_set_per_line(rf_judge *self, bool is_per_line);
void rf_judge_set_date(rf_judge *self, int64_t time_ms);
void rf_judge_see_sample(rf_judge *self, const rf_block *sample, uint64_t era);

/* Weighs an era, with the learner's answers to it, just before the learner learns it. If the model
 * has stopped holding, it has the learner forget. */
void rf_judge_weigh(rf_judge *self, rf_learner *learner, const rf_examples *examples,
                    const rf_answers *answers, uint64_t era);

/* The same for an outcome, with the risks that were recorded, or NULL. */
void rf_judge_weigh_outcome(rf_judge *self, rf_learner *learner, const rf_examples *examples,
                            const double *risks, const rf_hits *hits, int64_t time_ms,
                            uint64_t era);

rf_mode rf_judge_mode(const rf_judge *self);

/* The modes alternate, so switch 0 was to management, switch 1 back, and so on. */
size_t rf_judge_switch_count(const rf_judge *self);

/* The reason for one of the latest RF_SWITCHES_KEPT switches, in plain words. */
const char *rf_judge_reason(const rf_judge *self, size_t switch_number);

/* The learner, or one named "size" while the learner is worse than size alone. */
rf_learner *rf_judge_decider(const rf_judge *self, rf_learner *learner);

/* The `evidence` map of the replies. */
json_t *rf_judge_evidence(const rf_judge *self, rf_learner *learner);

/* Sets `mode`, `evidence`, `verdict` and `switches` in a `report` reply. */
void rf_judge_report(const rf_judge *self, rf_learner *learner, json_t *report);

void rf_judge_save(const rf_judge *self, rf_writer *out);
void rf_judge_load(rf_judge *self, rf_reader *in);
