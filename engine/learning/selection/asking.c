#include "engine/learning/selection/asking.h"

uint32_t *rf_asking_draw(const rf_asking *self, size_t count) {
    uint32_t *rows = g_new(uint32_t, count + 1);
    rf_random_sample(self->random, self->pool.count, count, rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = self->pool.rows[rows[i]];
    return rows;
}
