/* Pearson's chi-squared: Σ (seen − expected)² / expected over the table of measure by class. */
#include "engine/learning/rankers/ranker.h"

static void weigh(rf_contingency *tables, double *merits) {
    for (size_t c = 0; c < tables->schema->column_count; c++)
        merits[c] = rf_contingency_dependence(tables, c, RF_GOAL_COLUMN).chi_squared;
}

const rf_ranker rf_chisquared_ranker = {"chisquared", "chi-squared against the class", weigh, NULL};
