/* A uniform sample, of bounded size, of all the examples that it has been offered. */
#pragma once

#include "engine/learning/numeric/random.h"
#include "engine/learning/table/frame.h"

typedef struct {
    rf_frame *kept;
    size_t capacity;
    uint64_t offered;
    rf_random random;
} rf_reservoir;

rf_reservoir rf_reservoir_make(size_t columns, size_t capacity, rf_random random);
void rf_reservoir_clear(rf_reservoir *self);

/* Returns the example's draw: a random number below the count of those offered. It is kept if that
 * is below the capacity. */
size_t rf_reservoir_offer(rf_reservoir *self, const rf_examples *examples, uint32_t row);
void rf_reservoir_empty(rf_reservoir *self);

void rf_reservoir_save(const rf_reservoir *self, rf_writer *out);
void rf_reservoir_load(rf_reservoir *self, rf_reader *in);
