/* `riffle replay`: a labelled file through the loop of eras, in its own order, with no store. */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/scores_view.h"
#include "engine/learning/training/stream.h"

static gint64 era_rows = 1, window = RF_DEFAULT_WINDOW;
static char *learner_list, *discretizer;
static gboolean shows_models;

static const GOptionEntry OPTIONS[] = {
    {"era", 0, 0, G_OPTION_ARG_INT64, &era_rows, "Labelled rows in an era (1)", "E"},
    {"learners", 0, 0, G_OPTION_ARG_FILENAME, &learner_list,
     "The learners to run (" RF_DEFAULT_LEARNERS ")", "A,B"},
    {"window", 0, 0, G_OPTION_ARG_INT64, &window,
     "The latest rows that knn holds (10000); 0 for all", "N"},
    {"discretize", 0, 0, G_OPTION_ARG_FILENAME, &discretizer,
     "A discretizer to put before the learners", "METHOD"},
    {"models", 0, 0, G_OPTION_ARG_NONE, &shows_models, "Also print each model in words", NULL},
    {0},
};

static rf_stream *new_stream(const rf_call *call, const rf_schema *schema, GError **error) {
    g_auto(GStrv) names = g_strsplit(learner_list ? learner_list : RF_DEFAULT_LEARNERS, ",", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    const char *discretize = g_strcmp0(discretizer, "none") == 0 ? NULL : discretizer;
    rf_lineup lineup = {
        (const char *const *)names,
        .options = {.seed = call->seed, .window = window, .discretize = discretize}};
    rf_stream *stream = rf_stream_new(schema, &lineup, era_rows, error);
    if (!stream)
        (*error)->code = RF_ERROR_USAGE;
    return stream;
}

static json_t *replay(rf_stream *stream, rf_source *source, const char *path, GError **error) {
    size_t count = 0;
    for (rf_source_rows rows;;) {
        if (!rf_source_read(source, &rows, error))
            return NULL;
        if (!rows.block.rows)
            break;
        if (!rows.classes) {
            g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                        "%s has no goal, so there is nothing to score; name it with --goal", path);
            return NULL;
        }
        rf_stream_add(stream, &(rf_examples){rows.block, rows.classes, .weights = rows.weights});
        count += rows.block.rows;
        rf_progress("Rows replayed", count, rf_source_progress(source));
    }
    g_autoptr(json_t) report = rf_stream_finish(stream);
    size_t labelled = rf_integer_at(report, "rows");
    if (!labelled) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "%s has no labelled row", path);
        return NULL;
    }
    if (count > labelled)
        rf_tell("Rows with no label, which were not scored: %zu\n", count - labelled);
    return g_steal_pointer(&report);
}

static void print_report(json_t *report) {
    json_t *learners = rf_field_at(report, "learners");
    long long rows = rf_integer_at(report, "rows");
    if (rf_integer_at(report, "tested")) {
        rf_print("%lld rows in %lld eras of %lld; %lld were tested before they were learned.\n\n",
                 rows, rf_integer_at(report, "eras"), (long long)era_rows,
                 rf_integer_at(report, "tested"));
        rf_print_scores(learners, rf_string_at(report, "target"));
        rf_print("\n%s: %s\n", rf_string_at(report, "learner"),
                 rf_string_at(rf_field_at(report, "verdict"), "summary"));
        if (json_is_string(rf_field_at(report, "caution")))
            rf_print("%s\n", rf_string_at(report, "caution"));
    } else {
        rf_print("No row was tested: the first era, which is only learned, held all %lld.\n", rows);
    }
    if (shows_models)
        rf_print_models(learners);
}

static bool run(const rf_call *call, GError **error) {
    if (era_rows < 1)
        return rf_fail(error, RF_ERROR_USAGE, "--era must be at least 1");
    if (window < 0)
        return rf_fail(error, RF_ERROR_USAGE, "--window must not be negative");
    if (learner_list && !*learner_list)
        return rf_fail(error, RF_ERROR_USAGE, "--learners must name a learner");
    const char *path = call->arguments[0];
    g_autoptr(rf_source) source = rf_call_source(path, &call->source, error);
    if (!source)
        return false;
    g_autoptr(rf_stream) stream = new_stream(call, rf_source_schema(source), error);
    g_autoptr(json_t) report =
        stream ? replay(stream, source, g_str_equal(path, "-") ? "the input" : path, error) : NULL;
    if (!report)
        return false;
    if (call->json)
        rf_print_json(report);
    else
        print_report(report);
    return true;
}

const rf_command rf_replay_command = {
    .name = "replay",
    .arguments = "FILE",
    .summary = "Score learners on a labelled file, era by era",
    .details =
        "Each era is tested on the models of the eras before it, and then learned. The first\n"
        "is only learned, and a short last one counts. Nothing is stored. FILE may be - for\n"
        "standard input.\n\n"
        "  riffle replay modules.csv\n"
        "  riffle replay modules.arff --era 50 --learners nb,oner --models\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
