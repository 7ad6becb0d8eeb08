/* What selection sees of a project: the modules to choose among, and the model to choose by. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/sheet.h"

/* A module with no answer comes after those with one: the largest first by risk, and the smallest
 * first by density. RF_BY_SMALLNESS asks no learner, and leaves risks and merits NAN. */
typedef enum { RF_BY_RISK, RF_BY_DENSITY, RF_BY_SMALLNESS } rf_order;

/* The two orders that users name. */
bool rf_order_named(const char *name, rf_order *order, GError **error);
const char *rf_order_name(rf_order order);

/* A borrowed view. */
typedef struct {
    const rf_schema *schema;
    rf_learner *learner;
    const rf_sheet *sheet;
    const uint32_t *rows; /* of the sheet, in no useful order; at equal merit the lower row wins */
    size_t count;
    rf_block sample;     /* of the local modules at hand; may be empty */
    rf_order order;      /* the project's own */
    double opening_cost; /* what it takes to open a module, in lines; 0 if that is not set */
} rf_pool;

/* The learner's answers on a block, which the caller frees. */
rf_answers *rf_pool_answers(const rf_pool *pool, const rf_block *block);

static inline double *rf_pool_risks_in(const rf_pool *pool, const rf_answers *answers) {
    return answers->chances + pool->schema->target * answers->stride;
}

/* As the learner's `believe`; also NULL if it has no such function. */
double *rf_pool_believe(const rf_pool *pool, const rf_block *block, rf_belief *belief);

/* The listed rows of the sheet, in a frame that the caller frees. */
rf_frame *rf_pool_gather(const rf_pool *pool, const uint32_t *rows, size_t count);

/* The size of each of the pool's modules, which the caller frees; NAN where it is unknown. */
double *rf_pool_sizes(const rf_pool *pool);

/* The cells that the sample has in a column, in rising order, which the caller frees. */
double *rf_pool_sorted_sample(const rf_pool *pool, size_t column, size_t *count);
