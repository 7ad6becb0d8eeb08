/* Ranks a whole pool for reading. */
#pragma once

#include "engine/learning/selection/pool.h"

/* A module with no answer comes after those with one: the largest first by risk, and the smallest
 * first by density. RF_BY_SMALLNESS asks no learner, and leaves risks and merits NAN. */
typedef enum { RF_BY_RISK, RF_BY_DENSITY, RF_BY_SMALLNESS } rf_order;

typedef struct {
    uint32_t row; /* of the sheet */
    double risk;  /* NAN with no answer */
    double size;  /* NAN if unknown */
    double merit; /* what the order sorts by: the risk, or the risk per line; NAN with no answer */
} rf_ranked;

/* What it takes to read modules of some table. Density is risk divided by effort. */
typedef struct {
    double least, typical;
} rf_efforts;

/* From a sample of sizes, in rising order. */
rf_efforts rf_efforts_among(const double *sizes, size_t count);

/* Infinite where there is nothing to read, and so nothing to find. */
double rf_effort_of(const rf_efforts *self, double size);

/* The risk of each of the pool's modules, NAN for no answer. */
void rf_pool_risks(const rf_pool *pool, double *risks);

/* Fills the first `count` <= pool->count modules in that order, exactly. */
void rf_pool_rank(const rf_pool *pool, rf_order order, size_t count, rf_ranked *top);
