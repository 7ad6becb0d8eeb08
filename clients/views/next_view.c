#include "clients/views/next_view.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

/* Small risks, as those of single functions are, need a decimal to tell them apart. */
static int decimals_for(double risk) {
    return risk < 0.0995 ? 1 : 0;
}

char *rf_risk_words(double risk, double days) {
    if (isnan(risk))
        return NULL;
    if (isnan(days))
        return g_strdup_printf("%.*f%%", decimals_for(risk), 100 * risk);
    return g_strdup_printf("%.*f%% within %.0f days", decimals_for(risk), 100 * risk, days);
}

void rf_print_modules(const json_t *modules) {
    g_autoptr(rf_grid) grid = rf_grid_new(">risk|>size|module|why");
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        const char *label = rf_string_at(module, "label");
        g_autofree char *risk = rf_risk_words(rf_number_at(module, "risk"), NAN);
        g_autofree char *labelled = label ? g_strdup_printf("labelled %s; ", label) : g_strdup("");
        rf_grid_add(grid, "%s", risk ? risk : "-");
        rf_grid_add_number(grid, "%.10g", rf_number_at(module, "size"));
        rf_grid_add(grid, "%s", rf_string_at(module, "id"));
        rf_grid_add(grid, "%s%s", labelled, rf_string_at(module, "why"));
    }
    rf_grid_print(grid);
}

static void tell_budget(const json_t *budget) {
    const json_t *past = rf_field_at(budget, "past");
    double found = rf_number_at(past, "found"), share = rf_number_at(budget, "share");
    int decimals = decimals_for(found);
    rf_tell("These are %.10g lines, or %.*g%% of the code.", rf_number_at(budget, "used"),
            share < 0.99 ? 2 : 3, 100 * share);
    if (!isnan(found))
        rf_tell(" In the past, such a list has held %.*f%% of the coming fixes (%.*f%% to %.*f%%).",
                decimals, 100 * found, decimals, 100 * rf_number_at(past, "low"), decimals,
                100 * rf_number_at(past, "high"));
    rf_tell("\n");
}

void rf_print_next(const json_t *reply) {
    const json_t *modules = rf_field_at(reply, "modules");
    const json_t *budget = rf_optional_field(reply, "budget");
    if (json_array_size(modules) == 0) {
        rf_tell(budget && rf_integer_at(reply, "matched") > 0
                    ? "No module is short enough for that budget.\n"
                    : "No module to show: the pool holds none that is complete, unlabelled and "
                      "asked for.\n");
        return;
    }
    rf_print_modules(modules);
    if (!isnan(rf_number_at(reply, "days")))
        rf_tell("A risk is the chance of needing a fix within %.0f days.%s\n",
                rf_number_at(reply, "days"),
                g_strcmp0(rf_string_at(reply, "by"), "density") == 0
                    ? " The order is by fixes expected per line read."
                    : "");
    if (budget)
        tell_budget(budget);
    const json_t *evidence = rf_field_at(reply, "evidence");
    bool is_trusted = g_strcmp0(rf_string_at(reply, "mode"), "management") == 0;
    if (!is_trusted || g_strcmp0(rf_string_at(evidence, "decides"), "size") == 0)
        rf_tell("%s: the model is %s.%s\n", is_trusted ? "Management" : "Commissioning",
                rf_string_at(evidence, "summary"),
                is_trusted ? "" : " `riffle label` brings evidence.");
}
