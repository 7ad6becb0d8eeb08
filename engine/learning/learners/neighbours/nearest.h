/* Finds exactly the nearest rows of a window. Its index is a cache that no result depends on. */
#pragma once

#include "engine/learning/learners/neighbours/box_tree.h"

/* Nearest first, and at equal distance the newer row. */
typedef struct {
    size_t count;
    uint64_t rows[RF_NEIGHBOURS];
    double distances[RF_NEIGHBOURS]; /* squared */
} rf_neighbours;

typedef struct rf_nearest rf_nearest;

/* Borrows the window. */
rf_nearest *rf_nearest_new(rf_window *window);
void rf_nearest_free(rf_nearest *self);

/* Call this before a number of searches. The window must hold a row, and not change until they end.
 */
void rf_nearest_prepare(rf_nearest *self, size_t searches);

void rf_nearest_find(rf_nearest *self, const rf_block *block, size_t row, rf_neighbours *found);
