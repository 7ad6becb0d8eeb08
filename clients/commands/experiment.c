/* `riffle experiment`: the grid of ranker by top n measures by learner. */
#include "engine/workbench/experiment.h"

#include <unistd.h>

#include "clients/cli/lists.h"
#include "clients/cli/model_file.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/workbench/experiment_view.h"
#include "clients/workbench/options.h"

#define DEFAULT_LEARNERS "probit,nb,knn,c45"
#define DEFAULT_FOLDS 5
#define DEFAULT_REPEATS 5

enum { TOP_STEP = 5, LAST_STEPPED_TOP = 50, PROGRESS_LINES = 5 };

static rf_study_options given = RF_STUDY_DEFAULTS(DEFAULT_FOLDS, DEFAULT_REPEATS);
static char *ranker_list, *top_list, *score_name, *csv_path, *html_path, *model_path;

static const GOptionEntry OPTIONS[] = {
    {"rankers", 0, 0, G_OPTION_ARG_FILENAME, &ranker_list, "The rankers (" RF_RANKER_NAMES ")",
     "A,B"},
    {"top", 0, 0, G_OPTION_ARG_FILENAME, &top_list,
     "The numbers of measures to try beside all (5,10,15,...)", "N,N"},
    RF_FOLD_OPTIONS(given, DEFAULT_LEARNERS, DEFAULT_FOLDS, DEFAULT_REPEATS),
    {"by", 0, 0, G_OPTION_ARG_FILENAME, &score_name, "Rank on g (the default), pd, pf or auc",
     "SCORE"},
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &csv_path, "Write the table as CSV; - for stdout", "FILE"},
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &html_path, "Write a page with plots; - for stdout",
     "FILE"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &model_path,
     "Train the winner on all the rows, and write its model", "MODEL"},
    RF_ROW_OPTIONS(given),
    {0},
};

static bool read_score(rf_score *score, GError **error) {
    for (*score = 0; *score < RF_SCORE_COUNT; ++*score)
        if (g_str_equal(RF_SCORE_NAMES[*score], score_name ? score_name : RF_SCORE_NAMES[RF_G]))
            return true;
    return rf_fail(error, RF_ERROR_USAGE, "--by takes g, pd, pf or auc, not \"%s\"", score_name);
}

/* Fills `tops`, which has room for as many as there are measures. Returns 0 on failure. */
static size_t read_tops(size_t measures, size_t *tops, GError **error) {
    g_autofree bool *wanted = g_new0(bool, measures + 1);
    for (size_t n = TOP_STEP; !top_list && n < measures; n += n < LAST_STEPPED_TOP ? TOP_STEP : n)
        wanted[n] = true;
    g_auto(GStrv) items = rf_split_list(top_list ? top_list : "");
    for (char **item = items; *item; item++) {
        guint64 n = measures;
        if (!g_str_equal(*item, "all") &&
            !g_ascii_string_to_unsigned(*item, 10, 1, G_MAXUINT64, &n, NULL))
            return rf_fail(error, RF_ERROR_USAGE, "--top takes whole numbers from 1, not \"%s\"",
                           *item);
        wanted[MIN(n, measures)] = true;
    }
    wanted[measures] = true;
    size_t count = 0;
    for (size_t n = 0; n <= measures; n++)
        if (wanted[n])
            tops[count++] = n;
    return count;
}

static void log_progress(size_t done, size_t total) {
    if (done * PROGRESS_LINES / total > (done - 1) * PROGRESS_LINES / total)
        rf_tell("Folds done: %zu of %zu\n", done, total);
}

static bool check_outputs(const rf_call *call, GError **error) {
    if (rf_is_stdout(csv_path) + rf_is_stdout(html_path) + call->json > 1)
        return rf_fail(error, RF_ERROR_USAGE,
                       "only one of --csv, --html and --json can use stdout");
    if (rf_is_stdout(model_path))
        return rf_fail(error, RF_ERROR_USAGE, "a model is not text, so -o needs a file");
    const char *input = call->arguments[0];
    return rf_output_file_check_apart(csv_path, input, error) &&
           rf_output_file_check_apart(html_path, input, error) &&
           rf_output_file_check_apart(model_path, input, error);
}

static bool write_winner(const rf_study *study, const json_t *report, GError **error) {
    const json_t *winner = json_array_get(rf_field_at(report, "treatments"), 0);
    rf_measure_choice choice = {rf_ranker_named(rf_string_at(winner, "ranker"), NULL),
                                rf_integer_at(winner, "n")};
    g_autoptr(GBytes) model = rf_train_model(study, choice, rf_string_at(winner, "learner"), error);
    g_autoptr(json_t) written = model ? rf_model_file_write(model_path, model, error) : NULL;
    return written != NULL;
}

static bool deliver(const rf_call *call, const json_t *report, GError **error) {
    if (call->json)
        rf_print_json(report);
    else if (!rf_is_stdout(csv_path) && !rf_is_stdout(html_path))
        rf_experiment_print(report);
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autoptr(GString) page = g_string_new(NULL);
    g_autofree char *name =
        g_path_get_basename(call->argument_count ? call->arguments[0] : "the project");
    if (csv_path)
        rf_experiment_csv(report, csv);
    if (html_path)
        rf_experiment_page(report, rf_is_stdout(name) ? "the input" : name, page);
    return (!csv_path || rf_output_file_write(csv_path, csv, error)) &&
           (!html_path || rf_output_file_write(html_path, page, error));
}

static bool run(const rf_call *call, GError **error) {
    rf_score by;
    const rf_ranker *rankers[RF_RANKER_COUNT];
    rf_treatments grid = {.rankers = rankers,
                          .ranker_count = rf_study_rankers(ranker_list, rankers, error)};
    if (!grid.ranker_count || !read_score(&by, error) || !check_outputs(call, error))
        return false;
    g_auto(GStrv) learners = rf_study_learners(&given, DEFAULT_LEARNERS, error);
    rf_study study;
    g_autoptr(rf_study_table) table =
        learners ? rf_study_open(call, &given, (rf_table_request){0}, &study, error) : NULL;
    if (!table)
        return false;
    g_autofree size_t *tops = g_new(size_t, study.schema->column_count + 1);
    grid.tops = tops;
    grid.top_count = read_tops(study.schema->column_count, tops, error);
    grid.learners = (const char *const *)learners;
    grid.learner_count = g_strv_length(learners);
    if (!grid.top_count || !rf_experiment_check(&grid, &study, error))
        return false;
    rf_tell("Trying %zu treatments on %zu folds.\n", rf_treatment_count(&grid),
            study.folds * study.repeats);
    if (!isatty(STDERR_FILENO))
        study.progress = log_progress;
    g_autoptr(json_t) report = rf_experiment_run(&grid, by, &study);
    return deliver(call, report, error) && (!model_path || write_winner(&study, report, error));
}

const rf_command rf_experiment_command = {
    .name = "experiment",
    .arguments = "[FILE]",
    .summary = "Find which measures and which learner to trust",
    .details =
        "Tries every ranker with its top n measures under every learner, on the same folds, and\n"
        "ranks these treatments by Mann-Whitney tests. Measures are ranked on each training fold\n"
        "alone. With no FILE, the rows are the project's labelled ones.\n\n"
        "  riffle experiment modules.csv --html experiment.html --csv experiment.csv\n"
        "  riffle experiment modules.csv --rankers cfs --top 1,2,3 --learners nb --by auc\n"
        "  riffle experiment modules.csv -o winner.model\n",
    .most_arguments = 1,
    .takes = RF_TAKES_FILE | RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
