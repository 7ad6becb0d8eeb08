/* Information gain: H(class) − H(class | measure). */
#include "engine/learning/rankers/ranker.h"

static void weigh(rf_contingency *tables, double *merits) {
    for (size_t c = 0; c < tables->schema->column_count; c++)
        merits[c] = rf_contingency_dependence(tables, c, RF_GOAL_COLUMN).information;
}

const rf_ranker rf_infogain_ranker = {"infogain", "bits of information about the class", weigh,
                                      NULL};
