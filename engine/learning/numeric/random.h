/* Reproducible random numbers from Philox. The three fields are all the state there is. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start one as `{seed, stream, 0}`. Streams of one seed are independent. */
typedef struct {
    uint64_t seed, stream, counter;
} rf_random;

uint64_t rf_random_bits(rf_random *self);

/* In [0, 1). */
double rf_random_unit(rf_random *self);

/* In [0, bound). */
size_t rf_random_below(rf_random *self, size_t bound);

void rf_random_shuffle(rf_random *self, uint32_t *items, size_t count);

/* Draws `count` <= `bound` distinct numbers below `bound`, in random order, in O(count). */
void rf_random_sample(rf_random *self, size_t bound, size_t count, uint32_t *picks);
