#include "clients/views/scores_view.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

static const char *const RATIOS[] = {"pd", "pf", "g", "auc", "prec", "f", "acc"};
static const char *const COUNTS[] = {"a", "b", "c", "d"};

static void add_row(rf_grid *grid, const char *learner, const char *class, const json_t *scores) {
    rf_grid_add(grid, "%s", learner);
    rf_grid_add(grid, "%s", class);
    for (size_t i = 0; i < G_N_ELEMENTS(RATIOS); i++)
        rf_grid_add_number(grid, "%.3f", rf_number_at(scores, RATIOS[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        double count = rf_number_at(scores, COUNTS[i]);
        rf_grid_add_number(grid, count == floor(count) ? "%.0f" : "%.2f", count);
    }
}

void rf_print_scores(json_t *learners, const char *target) {
    g_autoptr(rf_grid) grid =
        rf_grid_new("learner|class|>pd|>pf|>g|>auc|>prec|>f|>acc|>a|>b|>c|>d");
    const char *name;
    json_t *learner;
    json_object_foreach (learners, name, learner) {
        json_t *classes = rf_field_at(learner, "classes");
        const char *class;
        json_t *scores;
        json_object_foreach (classes, class, scores)
            if (json_object_size(classes) > 2 || g_strcmp0(class, target) == 0)
                add_row(grid, name, class, scores);
    }
    rf_grid_print(grid);
}

void rf_print_models(json_t *learners) {
    const char *name;
    json_t *learner;
    json_object_foreach (learners, name, learner) {
        const char *model = rf_string_at(learner, "model");
        rf_print("\n%s:\n", name);
        rf_print_lines(stdout, "  ", model ? model : "");
    }
}
