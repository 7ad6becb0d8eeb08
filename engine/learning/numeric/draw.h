/* Samples in which each item's chance is in proportion to its mass. One is drawn from each of
 * some equal steps through the items, which is less noisy than independent draws. */
#pragma once

#include "engine/learning/numeric/random.h"

/* Fills `count` picks, in rising order. An item that is heavier than a step can come many times.
 * Some mass must be above 0. */
void rf_draw_by_mass(rf_random *random, const double *masses, size_t item_count, size_t count,
                     uint32_t *picks);
