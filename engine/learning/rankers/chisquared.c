/* Pearson's chi-squared: Σ (seen − expected)² / expected over the table of measure by class. */
#include "engine/learning/rankers/ranker.h"

static void weigh(rf_evidence *evidence, double *merits) {
    for (size_t c = 0; c < evidence->schema->column_count; c++)
        merits[c] = rf_evidence_dependence(evidence, c, RF_GOAL_COLUMN).chi_squared;
}

const rf_ranker rf_chisquared_ranker = {"chisquared", "chi-squared against the class", weigh, NULL};
