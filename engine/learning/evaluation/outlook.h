/* Watches the deciding learner's risks over a sample of the modules: their mean, and whether labels
 * still move their order. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/frame.h"

typedef struct {
    const rf_schema *schema;
    rf_frame *sample;
    double mean_risk;   /* NAN with no sample or no answers */
    double movement;    /* the share of pairs of modules that the last span reordered, or NAN */
    uint64_t span;      /* the labels in that span */
    uint64_t looked_at; /* the count of labels at the last look; UINT64_MAX if a look is due */
    uint64_t unseen;    /* reference rows since then, which the owner counts */
    uint64_t marked_at; /* and at the start of the open span */
    double *marked;     /* the sample's risks then; NAN if unknown */
} rf_outlook;

rf_outlook rf_outlook_make(const rf_schema *schema);
void rf_outlook_clear(rf_outlook *self);

void rf_outlook_survey(rf_outlook *self, const rf_block *sample);

/* Asks the learner again, if its `labels` have grown enough to change the figures. */
void rf_outlook_refresh(rf_outlook *self, rf_learner *learner, uint64_t labels);

/* Drops the figures, for a learner that starts again. */
void rf_outlook_reset(rf_outlook *self);

void rf_outlook_save(const rf_outlook *self, rf_writer *out);
void rf_outlook_load(rf_outlook *self, rf_reader *in);
