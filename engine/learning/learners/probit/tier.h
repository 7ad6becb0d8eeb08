/* One body of labels, the local ones or the reference ones, and what has been fitted to it. */
#pragma once

#include "engine/learning/learners/probit/priors.h"
#include "engine/learning/table/reservoir.h"
#include "proto/limits.h"

/* Each class against the rest. With two classes, the target's belief is all there is. */
typedef struct {
    rf_reservoir examples;
    uint64_t fitted; /* how many examples had been offered at the last fit */
    uint64_t counts[RF_MAX_CLASSES], fitted_counts[RF_MAX_CLASSES]; /* by class, now and then */
    double favour;                         /* how many of those a later row counts for */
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

/* Keeps a row for later fits, and returns its draw, as the reservoir does. */
size_t rf_tier_offer(rf_tier *self, const rf_examples *examples, size_t row);
void rf_tier_empty(rf_tier *self);

/* Whether the last fit had all the rows that one can have. Another would lose more than it gains.
 */
bool rf_tier_is_settled(const rf_tier *self);

/* Whether it has grown enough for the choice of prior, and the order of the rows, to matter. */
bool rf_tier_outgrew_fit(const rf_tier *self);

/* Whether the class's share has moved since the last fit, as it does along a sorted file. Learning
 * such rows one by one would give the latest too much say. */
bool rf_tier_drifted(const rf_tier *self, rf_class class, double least_change);

/* Replaces the beliefs with ones fitted to the examples kept. */
void rf_tier_fit(rf_tier *self, const rf_fitting *fitting);

/* Right after a fit: lets it count only for the rows kept, and not for all that they stand for. */
void rf_tier_favour_next(rf_tier *self);

/* Fits a belief for the fitting's class at `place`, which has none, and leaves the others be. */
void rf_tier_add_class(rf_tier *self, const rf_fitting *fitting, size_t place);

/* Has the beliefs learn one row, which stands for `share` rows. */
void rf_tier_update(rf_tier *self, const rf_fitting *fitting, const rf_examples *examples,
                    size_t row, double share, size_t draw);

/* `load` needs the same fitting as `save`. */
void rf_tier_save(const rf_tier *self, const rf_fitting *fitting, rf_writer *out);
void rf_tier_load(rf_tier *self, const rf_fitting *fitting, rf_reader *in);
