/* The one interface of all rankers of measures, and the table that names them. */
#pragma once

#include "engine/learning/rankers/contingency.h"

typedef struct {
    size_t count;    /* all the schema's columns */
    uint32_t *order; /* from the best; of equals, the first column first */
    double *merits;  /* by column */
    size_t selected; /* by a ranker that selects: how many at the head of the order */
    double merit;    /* of those together */
} rf_measure_ranking;

typedef struct {
    const char *name;
    const char *summary; /* what its merit is */
    void (*weigh)(rf_contingency *tables, double *merits);
    /* Reorders a ranking by merit so that a subset leads it. NULL if it selects none. */
    void (*select)(rf_contingency *tables, rf_measure_ranking *ranking);
} rf_ranker;

enum { RF_RANKER_COUNT = 4 };
extern const rf_ranker *const RF_RANKERS[RF_RANKER_COUNT];

const rf_ranker *rf_ranker_named(const char *name, GError **error);

rf_measure_ranking *rf_rank_measures(const rf_ranker *ranker, rf_contingency *tables);
void rf_measure_ranking_free(rf_measure_ranking *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_measure_ranking, rf_measure_ranking_free)
