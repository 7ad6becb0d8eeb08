#include "engine/learning/selection/strategy.h"

const rf_strategy *const RF_STRATEGIES[] = {
    &rf_informed_strategy,
    &rf_random_strategy,
    &rf_smallest_strategy,
    &rf_uncertainty_strategy,
    &rf_likeliest_strategy,
    &rf_reading_strategy,
    NULL,
};

const rf_strategy *rf_strategy_named(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; RF_STRATEGIES[i]; i++) {
        if (g_str_equal(name, RF_STRATEGIES[i]->name))
            return RF_STRATEGIES[i];
        g_string_append_printf(known, "%s%s", i ? ", " : "", RF_STRATEGIES[i]->name);
    }
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                "there is no strategy \"%.80s\"; the strategies are %s", name, known->str);
    return NULL;
}
