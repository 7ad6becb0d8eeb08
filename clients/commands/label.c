/* riffle label */
#include "clients/cli/output.h"
#include "clients/terminal/labelling.h"

static gint64 version;
static char *note;

static const GOptionEntry OPTIONS[] = {
    {"version", 0, 0, G_OPTION_ARG_INT64, &version,
     "The module's version, if not the one that you were shown", "N"},
    {"note", 0, 0, G_OPTION_ARG_FILENAME, &note, "What you found; \"\" takes the note away",
     "TEXT"},
    {0},
};

static void print(const json_t *reply) {
    const char *what = note ? "Noted" : "It already had that label";
    if (rf_integer_at(reply, "labelled"))
        what = "Labelled";
    else if (rf_integer_at(reply, "corrected"))
        what = "Corrected";
    rf_print("%s. The mode is %s.\n", what, rf_string_at(reply, "mode"));
    if (json_array_size(rf_field_at(reply, "outdated")))
        rf_print("The label is for an earlier version, as the module has changed since.\n");
}

static bool run(const rf_call *call, GError **error) {
    if (call->argument_count == 0 && note)
        return rf_fail(error, RF_ERROR_USAGE, "--note needs an id and a class");
    if (note && !g_utf8_validate(note, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--note is not UTF-8");
    if (call->argument_count == 0)
        return rf_call_apply_seed(call, error) && rf_label_interactively(call, error);
    if (call->argument_count == 1)
        return rf_fail(error, RF_ERROR_USAGE, "expected a class after the id");
    json_t *request = json_pack("{ss ss s[s] s[s]}", "op", "label", "labeler", call->labeler, "ids",
                                call->arguments[0], "labels", call->arguments[1]);
    if (version)
        json_object_set_new(request, "versions", json_pack("[I]", (json_int_t)version));
    if (note)
        json_object_set_new(request, "notes", json_pack("[s]", note));
    return rf_call_and_print(call, request, print, error);
}

const rf_command rf_label_command = {
    .name = "label",
    .arguments = "[ID CLASS]",
    .summary = "Label modules, one key for each, or give one label",
    .details = "With no arguments it shows one module after another on the terminal.\n"
               "A different label on a labelled module corrects it.\n\n"
               "  riffle label src/parser.c bad --note \"reads past the end of an empty file\"",
    .most_arguments = 2,
    .takes = RF_TAKES_PROJECT | RF_TAKES_LABELER,
    .options = OPTIONS,
    .run = run,
};
