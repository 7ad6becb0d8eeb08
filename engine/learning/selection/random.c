#include "engine/learning/selection/strategy.h"

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    g_autofree uint32_t *rows = rf_asking_draw(asking, count);
    for (size_t i = 0; i < count; i++)
        choices[i] = (rf_choice){rows[i], g_strdup("drawn at random, to measure the model fairly")};
}

const rf_strategy rf_random_strategy = {
    .name = "random",
    .summary = "any module, with equal chances",
    .fair = true,
    .choose = choose,
};
