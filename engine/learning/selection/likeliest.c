#include "engine/learning/selection/ranking.h"
#include "engine/learning/selection/strategy.h"

static char *why(const rf_ranked *module) {
    if (!isnan(module->risk))
        return g_strdup_printf("among the riskiest left: risk %.0f%%", 100 * module->risk);
    return g_strdup(isnan(module->size) ? "next in order of arrival, as the model has no answer yet"
                                        : "among the largest left, as the model has no answer yet");
}

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    g_autofree rf_ranked *top = g_new(rf_ranked, count + 1);
    rf_pool_rank(&asking->pool, RF_BY_RISK, count, top);
    for (size_t i = 0; i < count; i++)
        choices[i] = (rf_choice){top[i].row, why(&top[i])};
}

const rf_strategy rf_likeliest_strategy = {
    .name = "likeliest",
    .summary = "the modules with the highest risk",
    .choose = choose,
};
