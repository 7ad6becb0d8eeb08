/* What labels say of the deciding learner: tests that may be looked at after each one. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "proto/schema.h"

/* A label, and what the model said before it came. The risks are NAN if it had no answer. */
typedef struct {
    bool in_class;
    bool may_drift;   /* it came in the order of a feed */
    double risk;      /* of its module */
    double mean_risk; /* of all modules; not read if it may drift */
} rf_foreseen;

typedef struct rf_competence rf_competence;

rf_competence *rf_competence_new(const rf_schema *schema);
void rf_competence_free(rf_competence *self);

/* Each weighs a label, the first in commissioning and the second in management, and says whether
 * the mode should switch. */
bool rf_competence_proves(rf_competence *self, rf_foreseen label);
bool rf_competence_alarms(rf_competence *self, rf_foreseen label);

/* Why one of them has just said so, in plain words, which the caller frees. */
char *rf_competence_reason(const rf_competence *self);

/* Starts both tests afresh. */
void rf_competence_restart(rf_competence *self);

/* What the proof still lacks, in plain words, which the caller frees. */
char *rf_competence_summary(const rf_competence *self);

/* The odds on the model, against one risk for all modules. */
double rf_competence_odds(const rf_competence *self);

/* From 0 to 1: how near the proof is, and how near an alarm. */
double rf_competence_progress(const rf_competence *self);
double rf_competence_doubt(const rf_competence *self);

/* Whether many labels have shown no sign of skill. */
bool rf_competence_is_fruitless(const rf_competence *self);

void rf_competence_save(const rf_competence *self, rf_writer *out);
void rf_competence_load(rf_competence *self, rf_reader *in);
