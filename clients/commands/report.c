/* riffle report */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/forecasts_view.h"
#include "clients/views/grid.h"
#include "clients/views/scores_view.h"

static gboolean with_models, with_history;

static const GOptionEntry OPTIONS[] = {
    {"models", 0, 0, G_OPTION_ARG_NONE, &with_models, "Also describe each learner's model", NULL},
    {"history", 0, 0, G_OPTION_ARG_NONE, &with_history, "Also show the scores over eras", NULL},
    {0},
};

static void print_history(const json_t *reply) {
    static const char *const RATIOS[] = {"pd", "pf", "g", "auc"};
    const json_t *history = rf_field_at(reply, "history");
    g_autoptr(rf_grid) grid = rf_grid_new("learner|>eras|>tested|>pd|>pf|>g|>auc");
    const char *name;
    json_t *overall;
    json_object_foreach (rf_field_at(reply, "learners"), name, overall) {
        for (size_t i = 0; i < json_array_size(history); i++) {
            const json_t *span = json_array_get(history, i);
            const json_t *learner = rf_field_at(rf_field_at(span, "learners"), name);
            const json_t *scores =
                rf_field_at(rf_field_at(learner, "classes"), rf_string_at(reply, "target"));
            rf_grid_add(grid, "%s", i ? "" : name);
            rf_grid_add(grid, "%lld-%lld", rf_integer_at(span, "first_era"),
                        rf_integer_at(span, "last_era"));
            rf_grid_add(grid, "%lld", rf_integer_at(span, "tested"));
            for (size_t r = 0; r < G_N_ELEMENTS(RATIOS); r++)
                rf_grid_add_number(grid, "%.3f", rf_number_at(scores, RATIOS[r]));
        }
    }
    rf_grid_print(grid);
    const json_t *switches = rf_field_at(reply, "switches");
    for (size_t i = 0; i < json_array_size(switches); i++) {
        const json_t *change = json_array_get(switches, i);
        rf_print("Era %lld, to %s: %s\n", rf_integer_at(change, "era"),
                 rf_string_at(change, "mode"), rf_string_at(change, "reason"));
    }
}

static void print(const json_t *reply) {
    const json_t *fair = rf_field_at(reply, "fair");
    const char *target = rf_string_at(reply, "target");
    long long tested = rf_integer_at(reply, "tested");
    long long fair_tested = rf_integer_at(fair, "tested");
    const json_t *evidence = rf_field_at(reply, "evidence");
    rf_print("%s\n", rf_string_at(rf_field_at(reply, "verdict"), "summary"));
    rf_print("The model is %s.\n", rf_string_at(evidence, "summary"));
    rf_print("\nLabelled rows: %lld. Eras: %lld. The mode is %s, and %s decides.\n",
             rf_integer_at(reply, "rows"), rf_integer_at(reply, "eras"),
             rf_string_at(reply, "mode"), rf_string_at(evidence, "decides"));
    if (json_array_size(rf_field_at(reply, "forecasts")) > 0) {
        rf_print("\n");
        rf_print_forecasts(reply);
    }
    if (json_is_string(rf_field_at(reply, "caution")))
        rf_print("\n%s\n", rf_string_at(reply, "caution"));
    if (fair_tested > 0) {
        rf_print("\nFair rows (%lld), which no strategy chose:\n", fair_tested);
        rf_print_scores(rf_field_at(fair, "learners"), target);
    }
    if (tested > fair_tested) {
        rf_print(
            "\nAll tested rows (%lld). Chosen, repeated and reference rows bias these scores:\n",
            tested);
        rf_print_scores(rf_field_at(reply, "learners"), target);
    }
    if (with_history) {
        rf_print("\nOver eras, for %s:\n", target);
        print_history(reply);
    }
    if (with_models)
        rf_print_models(rf_field_at(reply, "learners"));
}

static bool run(const rf_call *call, GError **error) {
    return rf_call_and_print(call, json_pack("{ss}", "op", "report"), print, error);
}

const rf_command rf_report_command = {
    .name = "report",
    .arguments = "",
    .summary = "Say whether the model is worth using, with every learner's scores",
    .details =
        "Each row was scored before it was learned. pd is the share of the class that was\n"
        "found, pf the share of the rest that raised a false alarm, and g balances the two.\n"
        "auc is 0.5 for a random order and 1 for a perfect one. zeror is the floor.",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
