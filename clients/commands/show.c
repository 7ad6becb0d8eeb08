/* riffle show */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/grid.h"
#include "clients/views/next_view.h"

static void print_measures(const json_t *measures) {
    g_autoptr(rf_grid) grid = rf_grid_new("measure|>value|>percentile|>effect on risk");
    for (size_t i = 0; i < json_array_size(measures); i++) {
        const json_t *measure = json_array_get(measures, i);
        rf_grid_add(grid, "%s", rf_string_at(measure, "name"));
        if (rf_string_at(measure, "value"))
            rf_grid_add(grid, "%s", rf_string_at(measure, "value"));
        else
            rf_grid_add_number(grid, "%.10g", rf_number_at(measure, "value"));
        rf_grid_add_number(grid, "%.0f", rf_number_at(measure, "percentile"));
        rf_grid_add_number(grid, "%+.1f%%", 100 * rf_number_at(measure, "effect"));
    }
    rf_grid_print(grid);
}

static void print_labels(const json_t *labels) {
    g_autoptr(rf_grid) grid = rf_grid_new(">version|label|by|when|state|note");
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const json_t *label = json_array_get(labels, i);
        const char *feed = rf_string_at(label, "feed");
        g_autofree char *when = rf_local_time(rf_integer_at(label, "time"));
        rf_grid_add(grid, "%lld", rf_integer_at(label, "version"));
        rf_grid_add(grid, "%s", rf_string_at(label, "label"));
        rf_grid_add(grid, "%s%s", feed ? "feed " : "",
                    feed ? feed : rf_string_at(label, "labeler"));
        rf_grid_add(grid, "%s", when);
        rf_grid_add(grid, "%s", rf_string_at(label, "state"));
        rf_grid_add(grid, "%s", rf_string_at(label, "note") ? rf_string_at(label, "note") : "");
    }
    rf_grid_print(grid);
}

static void print_module(const json_t *reply) {
    rf_print("%s, version %lld%s%s\n", rf_string_at(reply, "id"), rf_integer_at(reply, "version"),
             json_is_true(rf_field_at(reply, "removed")) ? ", removed" : "",
             json_is_true(rf_field_at(reply, "complete")) ? "" : ", incomplete");
    g_autofree char *risk = rf_risk_words(rf_number_at(reply, "risk"), rf_number_at(reply, "days"));
    if (risk)
        rf_print("Risk %s: %s\n", risk, rf_string_at(reply, "why"));
    rf_print("\n");
    print_measures(rf_field_at(reply, "measures"));
    if (json_array_size(rf_field_at(reply, "labels")) > 0) {
        rf_print("\n");
        print_labels(rf_field_at(reply, "labels"));
    }
}

static void print_whole(const json_t *whole, double days) {
    const json_t *modules = rf_field_at(whole, "modules");
    long long count = rf_integer_at(whole, "count");
    g_autofree char *risk = rf_risk_words(rf_number_at(whole, "risk"), days);
    rf_print("%s: %lld module%s", rf_string_at(whole, "id"), count, count == 1 ? "" : "s");
    if (!isnan(rf_number_at(whole, "size")))
        rf_print(", %.10g lines", rf_number_at(whole, "size"));
    rf_print("%s%s\n\n", risk ? ", risk " : "", risk ? risk : "");
    rf_print_modules(modules);
    if (json_array_size(modules) < (size_t)count)
        rf_print("and %lld more, which `riffle next --under` lists\n",
                 count - (long long)json_array_size(modules));
}

static void print(const json_t *reply) {
    const json_t *whole = rf_optional_field(reply, "whole");
    bool is_module = rf_optional_field(reply, "version");
    if (whole)
        print_whole(whole, rf_number_at(reply, "days"));
    if (whole && is_module)
        rf_print("\nThe lines outside its functions are the module ");
    if (is_module)
        print_module(reply);
}

/* The path from the repository's root, if what was typed leads there only from where the user is.
 * Otherwise NULL. */
static char *path_from_root(rf_connection *project, const char *typed) {
    g_autofree char *real = realpath(typed, NULL);
    g_autoptr(json_t) schema =
        real ? rf_connection_call(project, json_pack("{ss}", "op", "schema"), NULL, NULL) : NULL;
    const char *root = rf_optional_string(rf_field_at(schema, "settings"), "repository");
    if (!root)
        return NULL;
    g_autofree char *as_id = g_build_filename(root, typed, NULL);
    g_autofree char *inside = g_strconcat(root, "/", NULL);
    if ((*typed != '.' && g_file_test(as_id, G_FILE_TEST_EXISTS)) ||
        !g_str_has_prefix(real, inside))
        return NULL;
    return g_utf8_make_valid(real + strlen(inside), -1);
}

static bool run(const rf_call *call, GError **error) {
    g_autoptr(rf_connection) project = rf_connection_new(&call->address, error);
    if (!project)
        return false;
    g_autofree char *path = path_from_root(project, call->arguments[0]);
    json_t *request = json_pack("{ss ss}", "op", "module", "id", path ? path : call->arguments[0]);
    if (!request)
        return rf_fail(error, RF_ERROR_USAGE, "an argument is not UTF-8 text");
    g_autoptr(json_t) reply = rf_connection_call(project, request, NULL, error);
    if (reply)
        (call->json ? rf_print_json : print)(reply);
    return reply;
}

const rf_command rf_show_command = {
    .name = "show",
    .arguments = "ID",
    .summary = "Show one module with its measures and labels, or a file's or folder's modules",
    .details = "A measure's effect is how much of the risk it adds, against a typical value.",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .run = run,
};
