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
} rf_sample_risks;

rf_sample_risks rf_sample_risks_make(const rf_schema *schema);
void rf_sample_risks_clear(rf_sample_risks *self);

void rf_sample_risks_see(rf_sample_risks *self, const rf_block *sample);

/* Asks the learner again, if its `labels` have grown enough to change the figures. Unless the mean
 * is needed now, they must have grown by half. */
void rf_sample_risks_refresh(rf_sample_risks *self, rf_learner *learner, uint64_t labels,
                             bool needs_mean);

/* The mean for a reply, which changes nothing. */
double rf_sample_risks_mean(const rf_sample_risks *self, rf_learner *learner, uint64_t labels);

/* Drops the figures, for a learner that starts again. */
void rf_sample_risks_reset(rf_sample_risks *self);

void rf_sample_risks_save(const rf_sample_risks *self, rf_writer *out);
void rf_sample_risks_load(rf_sample_risks *self, rf_reader *in);
