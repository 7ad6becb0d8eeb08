#include "engine/learning/training/sampling.h"

#include <glib.h>

#include "engine/learning/numeric/random.h"

enum {
    FIRST_CELLS = 1 << 16, /* so few that the first message of a feed holds them */
    FEWEST_FIRST_ROWS = 16,
    SAMPLE_STREAM = 0x73616d70,
};

size_t rf_modules_until_sample(size_t sampled, size_t changed, size_t columns) {
    if (sampled == 0)
        return CLAMP(FIRST_CELLS / MAX(columns, 1U), FEWEST_FIRST_ROWS, RF_SAMPLE_ROWS);
    return sampled / 4 + 1 - MIN(changed, sampled / 4);
}

/* Waterman's reservoir, with a draw that follows from the module's number alone. */
size_t rf_place_in_sample(uint64_t seed, size_t number) {
    if (number < RF_SAMPLE_ROWS)
        return number;
    return rf_random_below(&(rf_random){seed, SAMPLE_STREAM, number}, number + 1);
}
