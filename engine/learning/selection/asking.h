/* What a strategy is given to choose from. */
#pragma once

#include "engine/learning/numeric/random.h"
#include "engine/learning/selection/pool.h"

typedef struct {
    rf_pool pool;           /* the modules that may be chosen */
    const uint32_t *leased; /* rows of the sheet whose answers are awaited; not in the pool */
    size_t leased_count;
    rf_random *random;
    size_t asked;       /* the queries that this labeler has had so far */
    double asked_lines; /* and the sum of their sizes */
} rf_asking;

/* `count` distinct rows of the pool, drawn at random, which the caller frees. */
uint32_t *rf_asking_draw(const rf_asking *self, size_t count);
