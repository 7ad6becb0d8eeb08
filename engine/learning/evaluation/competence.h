/* The evidence that moves a project between commissioning and management. */
#pragma once

#include "engine/learning/learners/learner.h"

typedef enum { RF_COMMISSIONING, RF_MANAGEMENT } rf_mode;

const char *rf_mode_name(rf_mode mode);

typedef struct rf_competence rf_competence;

rf_competence *rf_competence_new(const rf_schema *schema);
void rf_competence_free(rf_competence *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_competence, rf_competence_free)

/* As a learner's `survey`. */
void rf_competence_survey(rf_competence *self, const rf_block *sample);

/* Weighs an era, with the deciding learner's answers to it, just before the learner learns it.
 * On going back to commissioning it has the learner forget. */
void rf_competence_weigh(rf_competence *self, rf_learner *learner, const rf_examples *era,
                         const rf_answers *answers);

rf_mode rf_competence_mode(const rf_competence *self);

/* The modes alternate, so switch 0 was to management, switch 1 back, and so on. */
size_t rf_competence_switch_count(const rf_competence *self);

/* The reason for a switch, in plain words, which the caller frees. */
char *rf_competence_reason(const rf_competence *self, size_t switch_number);

/* The `evidence` map of a `status` reply. */
json_t *rf_competence_document(const rf_competence *self);

void rf_competence_save(const rf_competence *self, rf_writer *out);
void rf_competence_load(rf_competence *self, rf_reader *in);
