#include "engine/learning/learners/networks/inputs.h"

rf_inputs *rf_inputs_new(size_t rows, size_t width) {
    size_t tiles = (rows + RF_TILE_ROWS - 1) / RF_TILE_ROWS;
    rf_inputs *self = g_new(rf_inputs, 1);
    *self =
        (rf_inputs){rows, width, tiles, g_aligned_alloc0(tiles * width + 1, sizeof(rf_strip), 64)};
    return self;
}

void rf_inputs_free(rf_inputs *self) {
    if (!self)
        return;
    g_aligned_free(self->strips);
    g_free(self);
}

rf_inputs *rf_inputs_pick(const rf_inputs *self, const uint32_t *rows, size_t count) {
    rf_inputs *picked = rf_inputs_new(count, self->width);
    for (size_t r = 0; r < count; r++) {
        const float *from = rf_inputs_at(self, rows[r], 0);
        float *to = rf_inputs_at(picked, r, 0);
        for (size_t i = 0; i < self->width; i++)
            to[i * RF_TILE_ROWS] = from[i * RF_TILE_ROWS];
    }
    return picked;
}
