/* Ranks a whole pool for reading. */
#pragma once

#include "engine/learning/selection/pool.h"

typedef struct {
    uint32_t row; /* of the sheet */
    double risk;  /* NAN with no answer */
    double size;  /* NAN if unknown */
    double merit; /* what the order sorts by: the risk, or the risk per line; NAN with no answer */
} rf_ranked;

/* What it takes to read modules of some table. */
typedef struct {
    double least, typical;
    double opening; /* if above 0, it is added to each size, and there is no least */
} rf_efforts;

/* From a sample of sizes, in rising order. */
rf_efforts rf_efforts_among(const double *sizes, size_t count);

rf_efforts rf_pool_efforts(const rf_pool *pool);

/* Infinite where there is nothing to read, and so nothing to find. */
double rf_effort_of(const rf_efforts *self, double size);

/* The defects to expect in a module, if they come independently: −ln(1 − risk). */
double rf_expected_defects(double risk);

/* What an order sorts by. Density is risk divided by effort or, where opening a module has a cost,
 * expected defects divided by effort. NAN with no risk. */
double rf_merit_of(rf_order order, const rf_efforts *efforts, double risk, double size);

/* The risk of each of the pool's modules, NAN for no answer. */
void rf_pool_risks(const rf_pool *pool, double *risks);

/* What is known of each of some modules, for reading in one order. Read the fields freely. */
typedef struct {
    rf_order order;
    rf_efforts efforts;
    bool is_sized;
    const uint32_t *rows; /* borrowed */
    size_t count;
    double *risks, *sizes, *merits;
} rf_assessment;

rf_assessment rf_pool_assess(const rf_pool *pool, rf_order order);

/* Another in the same terms, with risks, sizes and merits for the caller to fill. */
rf_assessment rf_assessment_like(const rf_assessment *other, const uint32_t *rows, size_t count);
void rf_assessment_clear(rf_assessment *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_assessment, rf_assessment_clear)

static inline rf_ranked rf_assessed_at(const rf_assessment *self, size_t place) {
    return (rf_ranked){self->rows[place], self->risks[place], self->sizes[place],
                       self->merits[place]};
}

/* An array of at most `most` rf_ranked, in order, whose sizes come to no more than the budget. One
 * that does not fit is passed over, until little of the budget is left. */
GArray *rf_assessment_list(const rf_assessment *self, size_t most, double budget);

/* Fills the first `count` <= pool->count modules in that order, exactly. */
void rf_pool_rank(const rf_pool *pool, rf_order order, size_t count, rf_ranked *top);
