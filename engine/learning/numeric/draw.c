#include "engine/learning/numeric/draw.h"

#include "engine/learning/numeric/statistics.h"

void rf_draw_by_mass(rf_random *random, const double *masses, size_t item_count, size_t count,
                     uint32_t *picks) {
    double step = rf_sum(masses, item_count) / (double)count, passed = masses[0];
    size_t item = 0, last = item_count - 1;
    while (last > 0 && masses[last] == 0)
        last--;
    for (size_t i = 0; i < count; i++) {
        double wanted = ((double)i + rf_random_unit(random)) * step;
        while (passed <= wanted && item < last)
            passed += masses[++item];
        picks[i] = item;
    }
}
