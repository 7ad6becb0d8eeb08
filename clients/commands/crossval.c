/* `riffle crossval`: stratified cross-validation of learners, beside the floor. */
#include "engine/workbench/crossval.h"

#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/views/grid.h"
#include "clients/views/scores_view.h"
#include "clients/workbench/model_input.h"
#include "clients/workbench/options.h"
#include "proto/thread_clock.h"

#define DEFAULT_LEARNERS "probit,nb,knn,oner,c45"
#define DEFAULT_FOLDS 10
#define DEFAULT_REPEATS 1

static rf_study_options given = RF_STUDY_DEFAULTS(DEFAULT_FOLDS, DEFAULT_REPEATS);
static char *dot_path, *test_path;
static double cost_of_a_second = 1;
static gboolean shows_models;

static const GOptionEntry OPTIONS[] = {
    RF_FOLD_OPTIONS(given, DEFAULT_LEARNERS, DEFAULT_FOLDS, DEFAULT_REPEATS),
    {"test", 0, 0, G_OPTION_ARG_FILENAME, &test_path,
     "Make no folds: train on all the rows, and test on this table", "FILE"},
    RF_CHOICE_OPTIONS(given),
    {"models", 0, 0, G_OPTION_ARG_NONE, &shows_models, "Also print each model of the whole table",
     NULL},
    {"dot", 0, 0, G_OPTION_ARG_FILENAME, &dot_path,
     "Write the trees and networks for Graphviz; - for stdout", "FILE"},
    RF_ROW_OPTIONS(given),
    {"cost-per-second", 0, 0, G_OPTION_ARG_DOUBLE, &cost_of_a_second,
     "What a second of deciding costs (1; 1000 for costs in milliseconds)", "X"},
    {0},
};

static bool plan(rf_crossval *request, GError **error) {
    if (!(cost_of_a_second >= 0) || isinf(cost_of_a_second))
        return rf_fail(error, RF_ERROR_USAGE, "--cost-per-second must be 0 or more");
    if (test_path && given.costs)
        return rf_fail(error, RF_ERROR_USAGE, "--cost needs folds, so it takes no --test");
    return rf_study_choice(&given, &request->choice, error);
}

static void add_cost_row(rf_grid *grid, const char *prefix, const char *name, double total,
                         double deciding, double perfect) {
    rf_grid_add(grid, "%s%s", prefix, name);
    int decimals = (int)CLAMP(5 - log10(fabs(perfect)), 1, 9);
    rf_grid_add(grid, "%.*f", decimals, total);
    rf_grid_add(grid, "%.*f", decimals, total - perfect);
    rf_grid_add_number(grid, "%.2g", deciding);
}

static void print_costs(const json_t *costs, json_t *learners) {
    g_autoptr(rf_grid) grid = rf_grid_new("choice|>total cost|>above perfect|>of which deciding");
    double perfect = rf_number_at(costs, "perfect");
    add_cost_row(grid, "", "perfect", perfect, NAN, perfect);
    const char *name;
    json_t *entry;
    json_object_foreach (learners, name, entry) {
        const json_t *cost = rf_field_at(entry, "cost");
        add_cost_row(grid, "follow ", name, rf_number_at(cost, "total"),
                     rf_number_at(cost, "deciding"), perfect);
    }
    json_object_foreach (rf_field_at(costs, "fixed"), name, entry)
        add_cost_row(grid, "always ", name, json_number_value(entry), NAN, perfect);
    rf_print("\n");
    rf_grid_print(grid);
}

static void print_report(json_t *report) {
    json_t *learners = rf_field_at(report, "learners");
    long long rows = rf_integer_at(report, "rows");
    if (test_path) {
        rf_print("Trained on %lld rows, tested on %lld.", rows, rf_integer_at(report, "tested"));
    } else {
        long long repeats = rf_integer_at(report, "repeats");
        rf_print("%lld rows, %lld folds, %lld repeat%s.", rows, rf_integer_at(report, "folds"),
                 repeats, repeats == 1 ? "" : "s");
    }
    rf_print(" zeror is the floor.\n\n");
    rf_print_scores(learners, rf_string_at(report, "target"));
    if (rf_optional_field(report, "cost"))
        print_costs(rf_field_at(report, "cost"), learners);
    if (shows_models)
        rf_print_models(learners);
}

static bool write_graphs(json_t *report, GError **error) {
    g_autoptr(GString) graphs = g_string_new(NULL);
    const char *name;
    json_t *learner;
    json_object_foreach (rf_field_at(report, "learners"), name, learner)
        if (rf_optional_string(learner, "dot"))
            g_string_append(graphs, rf_string_at(learner, "dot"));
    if (!graphs->len)
        return rf_fail(error, RF_ERROR_USAGE,
                       "none of these learners has a graph to draw; c45 has");
    return rf_output_file_write(dot_path, graphs, error);
}

static bool run(const rf_call *call, GError **error) {
    g_auto(GStrv) named = rf_study_learners(&given, DEFAULT_LEARNERS, error);
    rf_crossval request = {.describes = shows_models,
                           .draws = dot_path != NULL,
                           .seconds = rf_thread_seconds,
                           .cost_of_a_second = cost_of_a_second};
    if (!named || !plan(&request, error) || !rf_output_file_check(dot_path, error))
        return false;
    rf_study study;
    g_autoptr(rf_study_table) table =
        rf_study_open(call, &given, (rf_table_request){0}, &study, error);
    if (!table)
        return false;
    size_t count = g_strv_length(named);
    g_autofree const char **learners = g_new0(const char *, count + 2);
    memcpy(learners, named, count * sizeof *named);
    if (!g_strv_contains(learners, RF_FLOOR_LEARNER))
        learners[count] = RF_FLOOR_LEARNER;
    request.learners = learners;
    request.costs = given.costs ? table->aside : NULL;
    g_autoptr(json_t) report = test_path ? rf_test_on_file(call, test_path, &study, &request, error)
                                         : rf_crossval_run(&request, &study, error);
    /* With --json, standard output is the report, which holds the graphs. */
    bool writes_graphs = dot_path && !(call->json && rf_is_stdout(dot_path));
    if (!report || (writes_graphs && !write_graphs(report, error)))
        return false;
    if (call->json)
        rf_print_json(report);
    else if (!rf_is_stdout(dot_path))
        print_report(report);
    return true;
}

const rf_command rf_crossval_command = {
    .name = "crossval",
    .arguments = "[FILE]",
    .summary = "Cross-validate learners on a labelled table",
    .details =
        "Each fold is tested on models of the other folds. Cuts, rankings and cleansing come from\n"
        "those training rows alone. With no FILE, the rows are the project's labelled ones.\n\n"
        "  riffle crossval modules.csv --learners all --repeats 5\n"
        "  riffle crossval v1.csv --test v2.csv --learners all\n"
        "  riffle crossval modules.csv --learners nb --discretize entropy --ranker cfs\n"
        "  riffle crossval modules.csv --learners c45 --models --dot tree.dot\n"
        "  riffle crossval runs.csv --cost simplex,interior --min-weight 0.5\n",
    .most_arguments = 1,
    .takes = RF_TAKES_FILE | RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
