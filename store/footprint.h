/* Gives back the pages of a map as they are read, so that reading a file leaves none resident. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What has been read since pages were last given back. It starts as all zeros. */
typedef struct {
    uintptr_t low, high;
    size_t bytes;
} rf_footprint;

/* The bytes must lie in one read-only map of a file. */
void rf_footprint_add(rf_footprint *self, const void *bytes, size_t length);
void rf_footprint_clear(rf_footprint *self);
