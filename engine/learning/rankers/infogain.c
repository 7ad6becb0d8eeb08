/* Information gain: H(class) − H(class | measure). */
#include "engine/learning/rankers/ranker.h"

static void weigh(rf_evidence *evidence, double *merits) {
    for (size_t c = 0; c < evidence->schema->column_count; c++)
        merits[c] = rf_evidence_dependence(evidence, c, RF_GOAL_COLUMN).information;
}

const rf_ranker rf_infogain_ranker = {"infogain", "bits of information about the class", weigh,
                                      NULL};
