/* Rows as a network takes them: tiles of a few rows, in which each input's values lie together. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { RF_TILE_ROWS = 64 };

/* One value for each row of a tile. */
typedef float rf_strip[RF_TILE_ROWS];

/* The last tile is filled up with rows of zeros. */
typedef struct {
    size_t rows, width, tiles;
    rf_strip *strips; /* `width` of them for each tile */
} rf_inputs;

/* All zeros. */
rf_inputs *rf_inputs_new(size_t rows, size_t width);
void rf_inputs_free(rf_inputs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_inputs, rf_inputs_free)

static inline rf_strip *rf_inputs_tile(const rf_inputs *self, size_t tile) {
    return self->strips + tile * self->width;
}

static inline float *rf_inputs_at(const rf_inputs *self, size_t row, size_t input) {
    return &rf_inputs_tile(self, row / RF_TILE_ROWS)[input][row % RF_TILE_ROWS];
}

/* A copy of the listed rows. */
rf_inputs *rf_inputs_pick(const rf_inputs *self, const uint32_t *rows, size_t count);
