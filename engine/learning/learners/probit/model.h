/* The state of the `probit` learner, which its files share. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/learners/probit/tier.h"

typedef struct {
    const rf_schema *schema;
    uint64_t seed;

    rf_frame *basis;      /* the sample's rows, and after them examples if the sample was small */
    size_t sampled;       /* how many of them are the sample's */
    rf_frame *next_basis; /* a sample that the map does not suit, kept for the next label */
    bool has_basis;
    bool has_many_labels; /* when the map was made */
    rf_features *map;
    double *typical; /* the features of some rows of the basis */
    size_t typical_count;

    rf_tier reference, local;
    uint64_t borrowed; /* how many reference rows the local fit starts from */
    bool doubtful;     /* the reference rows include labels that stopped holding */
    bool seen[RF_MAX_CLASSES];
    rf_class classes[RF_MAX_CLASSES]; /* those with beliefs; the first is the target */
    size_t class_count;

    double threshold;
    uint64_t since_threshold; /* examples learned */
} rf_probit;

/* The tier whose beliefs give the answers, or NULL if there is nothing to go on. */
const rf_tier *rf_probit_answering(const rf_probit *self);

/* Lists the classes that need a belief, and says whether there are more than there were. */
bool rf_probit_list_classes(rf_probit *self);

/* Sets the typical variance of one class's answering belief, from the typical rows. */
void rf_probit_gauge(rf_probit *self, rf_class class);

/* Sets the threshold, and the target's typical variance, from the typical rows. */
void rf_probit_calibrate(rf_probit *self);

/* The functions of the learner's interface that only read it. */
void rf_probit_predict(void *state, const rf_block *block, const rf_answers *answers);
double *rf_probit_believe(void *state, const rf_block *block, rf_belief *belief);
void rf_probit_describe(void *state, GString *words);

/* Those of the form for a model file. */
void rf_probit_freeze(const void *state, rf_writer *out);
void rf_probit_thaw(void *state, rf_reader *in);
size_t rf_probit_rows_held(const void *state);
