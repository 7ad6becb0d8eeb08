#include "engine/learning/selection/ranking.h"
#include "engine/learning/selection/strategy.h"

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    const rf_schema *schema = asking->pool.schema;
    g_autofree rf_ranked *top = g_new(rf_ranked, count + 1);
    rf_pool_rank(&asking->pool, RF_BY_SMALLNESS, count, top);
    for (size_t i = 0; i < count; i++) {
        choices[i].row = top[i].row;
        choices[i].why =
            isnan(top[i].size)
                ? g_strdup("next in order of arrival, as its size is unknown")
                : g_strdup_printf("among the smallest left: %s %.10g",
                                  schema->columns[schema->size_column].name, top[i].size);
    }
}

const rf_strategy rf_smallest_strategy = {
    .name = "smallest",
    .summary = "the modules that are quickest to read",
    .choose = choose,
};
