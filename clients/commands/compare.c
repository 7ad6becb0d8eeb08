/* riffle compare */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/grid.h"

enum { MEDIAN = 10 }; /* its place among the quantiles */

static gint64 count = 20;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many modules to list, riskiest first (20)",
     "N"},
    {0},
};

static void print_counts(const char *title, long long total, json_t *counts) {
    const char *separator = ": ";
    const char *name;
    json_t *rows;
    rf_print("%lld %s", total, title);
    json_object_foreach (counts, name, rows) {
        rf_print("%s%lld %s", separator, json_integer_value(rows), name);
        separator = ", ";
    }
    rf_print(".\n");
}

static void print_measures(const json_t *reply) {
    json_t *classes = rf_field_at(reply, "classes");
    const char *class;
    json_t *rows;
    g_autoptr(GString) headings = g_string_new("measure|>distance|>median");
    json_object_foreach (classes, class, rows) {
        g_autofree char *heading = g_strdelimit(g_strdup(class), "|", '/');
        g_string_append_printf(headings, "|>among %s", heading);
    }
    g_autoptr(rf_grid) grid = rf_grid_new(g_string_append(headings, "|>outside the range")->str);
    const json_t *measures = rf_field_at(reply, "measures");
    for (size_t i = 0; i < json_array_size(measures); i++) {
        const json_t *measure = json_array_get(measures, i);
        const json_t *median =
            json_array_get(rf_optional_field(rf_field_at(measure, "test"), "quantiles"), MEDIAN);
        rf_grid_add(grid, "%s", rf_string_at(measure, "name"));
        rf_grid_add_number(grid, "%.2f", rf_number_at(measure, "distance"));
        rf_grid_add_number(grid, "%.6g", json_is_number(median) ? json_number_value(median) : NAN);
        json_object_foreach (classes, class, rows)
            rf_grid_add_number(grid, "%.0f%%",
                               rf_optional_number(rf_field_at(measure, "percentiles"), class));
        rf_grid_add(grid, "%lld", rf_integer_at(measure, "outside"));
    }
    rf_print("\nThe most unusual measure comes first. A distance is 0 where the local rows are "
             "spread\nlike the reference, and 1 where they do not overlap. \"Among\" is the "
             "percentile of the\nlocal median in that class of reference rows.\n");
    rf_grid_print(grid);
}

static void print_unseen(const json_t *measures) {
    for (size_t i = 0; i < json_array_size(measures); i++) {
        const json_t *measure = json_array_get(measures, i);
        const char *value;
        json_t *share;
        json_object_foreach (rf_field_at(measure, "unseen"), value, share)
            rf_print("%s is \"%s\" in %.3g%% of the local rows, and never in the reference.\n",
                     rf_string_at(measure, "name"), value, 100 * json_number_value(share));
    }
}

static void print_modules(const json_t *modules) {
    g_autoptr(rf_grid) grid =
        rf_grid_new("module|predicted|>risk|nearest reference|its class|outside the range");
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        const json_t *nearest = json_array_get(rf_field_at(module, "nearest"), 0);
        const json_t *outside = rf_field_at(module, "outside");
        const char *predicted = rf_string_at(module, "predicted");
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t m = 0; m < json_array_size(outside); m++)
            g_string_append_printf(names, "%s%s", m ? ", " : "",
                                   json_string_value(json_array_get(outside, m)));
        rf_grid_add(grid, "%s", rf_string_at(module, "id"));
        rf_grid_add(grid, "%s", predicted ? predicted : "-");
        rf_grid_add_number(grid, "%.0f%%", 100 * rf_number_at(module, "risk"));
        rf_grid_add(grid, "%s", nearest ? rf_string_at(nearest, "id") : "-");
        rf_grid_add(grid, "%s", nearest ? rf_string_at(nearest, "class") : "-");
        rf_grid_add(grid, "%s", names->str);
    }
    rf_print("\n");
    rf_grid_print(grid);
}

static bool run(const rf_call *call, GError **error) {
    if (count < 0)
        return rf_fail(error, RF_ERROR_USAGE, "-n must be 0 or more");
    json_t *request = json_pack("{ss sI}", "op", "compare", "n", (json_int_t)count);
    g_autoptr(json_t) reply = rf_call_engine(call, rf_with_ids(request, call), error);
    if (!reply)
        return false;
    if (rf_integer_at(reply, "reference") == 0 || rf_integer_at(reply, "test") == 0)
        return rf_fail(error, RF_ERROR_INVALID, "there are no %s rows: `riffle feed FILE --as %s`",
                       rf_integer_at(reply, "reference") ? "local" : "reference",
                       rf_integer_at(reply, "reference") ? "test" : "reference");
    if (call->json) {
        rf_print_json(reply);
        return true;
    }
    print_counts("reference rows", rf_integer_at(reply, "reference"),
                 rf_field_at(reply, "classes"));
    print_counts("local rows, predicted", rf_integer_at(reply, "test"),
                 rf_field_at(reply, "predicted"));
    const json_t *measures = rf_field_at(reply, "measures");
    if (isnan(rf_number_at(json_array_get(measures, 0), "distance"))) {
        rf_print("\nThe two have no measure in common, so nothing can be compared. Measures are "
                 "matched by\nthe names of their columns.\n");
        return true;
    }
    print_measures(reply);
    print_unseen(measures);
    if (count > 0)
        print_modules(rf_field_at(reply, "modules"));
    return true;
}

const rf_command rf_compare_command = {
    .name = "compare",
    .arguments = "[ID...]",
    .summary = "Show where test rows stand among reference rows",
    .details = "  riffle feed known.csv --as reference\n"
               "  riffle feed ours.csv --as test\n"
               "  riffle compare",
    .most_arguments = SIZE_MAX,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
