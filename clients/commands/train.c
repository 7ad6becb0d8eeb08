/* `riffle train`: a model as a file. */
#include <unistd.h>

#include "clients/cli/model_file.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/workbench/options.h"

#define DEFAULT_LEARNER "probit"

static rf_study_options given = RF_STUDY_DEFAULTS(2, 1);
static char *output;

static const GOptionEntry OPTIONS[] = {
    {"learner", 0, 0, G_OPTION_ARG_FILENAME, &given.learners, "The learner (" DEFAULT_LEARNER ")",
     "NAME"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write", "MODEL"},
    RF_LEARNER_OPTIONS(given),
    RF_CHOICE_OPTIONS(given),
    RF_ROW_OPTIONS(given),
    {0},
};

static bool check_output(const rf_call *call, GError **error) {
    if (!output)
        return rf_fail(error, RF_ERROR_USAGE, "name the model's file with -o");
    if (rf_is_stdout(output) && (call->json || isatty(STDOUT_FILENO)))
        return rf_fail(error, RF_ERROR_USAGE, "a model is not text, so -o needs a file or a pipe");
    return rf_output_file_check_apart(output, call->arguments[0], error);
}

static bool run(const rf_call *call, GError **error) {
    g_auto(GStrv) learners = rf_study_learners(&given, DEFAULT_LEARNER, error);
    rf_measure_choice choice;
    if (!learners || !rf_study_choice(&given, &choice, error) || !check_output(call, error))
        return false;
    if (learners[1])
        return rf_fail(error, RF_ERROR_USAGE,
                       "a model has one learner; `riffle crossval --test` compares several");
    rf_study study;
    g_autoptr(rf_study_table) table =
        rf_study_open(call, &given, (rf_table_request){0}, &study, error);
    g_autoptr(GBytes) model = table ? rf_train_model(&study, choice, *learners, error) : NULL;
    g_autoptr(json_t) written = model ? rf_model_file_write(output, model, error) : NULL;
    if (written && call->json)
        rf_print_json(written);
    return written != NULL;
}

const rf_command rf_train_command = {
    .name = "train",
    .arguments = "[FILE] -o MODEL",
    .summary = "Train a learner on a labelled table, and write the model as a file",
    .details =
        "`riffle predict --model` uses the model with no project, and `riffle configure --prior`\n"
        "starts a project from it. With no FILE, the rows are the project's labelled ones.\n\n"
        "  riffle train v1.csv --learner c45 -o v1.model\n"
        "  riffle train v1.csv --learner nb --discretize entropy --ranker cfs -o v1.model\n"
        "  riffle predict v2.csv --model v1.model\n",
    .most_arguments = 1,
    .takes = RF_TAKES_FILE | RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
