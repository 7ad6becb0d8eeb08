/* One body of labels, the local ones or the reference ones, and what has been fitted to it. */
#pragma once

#include "engine/learning/learners/probit/priors.h"
#include "engine/learning/table/reservoir.h"
#include "proto/limits.h"

/* Each class against the rest. With two classes, the target's belief is all there is. */
typedef struct {
    rf_reservoir examples;
    uint64_t fitted;                       /* how many examples had been offered at the last fit */
    rf_prior prior;                        /* the target's */
    rf_posterior *beliefs[RF_MAX_CLASSES]; /* NULL for a class that has none */
} rf_tier;

/* What a fit needs besides the tier's own examples; a borrowed view. */
typedef struct {
    rf_features *map;
    const rf_class *classes; /* those that get a belief; the first is the target */
    size_t class_count;
    bool doubtful;
    const rf_tier *reference; /* or NULL */
} rf_fitting;

void rf_tier_clear(rf_tier *self);

/* Whether it has grown enough for the choice of prior, and the order of the rows, to matter. */
bool rf_tier_outgrew_fit(const rf_tier *self);

/* Replaces the beliefs with ones fitted to the examples kept. */
void rf_tier_fit(rf_tier *self, const rf_fitting *fitting);

/* Fits a belief for the fitting's class at `place`, which has none, and leaves the others be. */
void rf_tier_add_class(rf_tier *self, const rf_fitting *fitting, size_t place);

/* Has every belief learn one row. */
void rf_tier_update(rf_tier *self, const rf_fitting *fitting, const rf_examples *examples,
                    size_t row);

/* `load` needs the same fitting as `save`. */
void rf_tier_save(const rf_tier *self, const rf_fitting *fitting, rf_writer *out);
void rf_tier_load(rf_tier *self, const rf_fitting *fitting, rf_reader *in);
