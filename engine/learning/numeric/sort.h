/* Stable sorting of doubles in linear time. NANs go last, and -0 equals 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Fills `order` with the positions of the values from least to greatest, and returns how many are
 * not NAN. `count` must fit 32 bits. */
size_t rf_argsort(const double *values, size_t count, uint32_t *order);

/* Sorts in place, and returns how many values are not NAN. */
size_t rf_sort(double *values, size_t count);
