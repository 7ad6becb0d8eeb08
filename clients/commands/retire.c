/* riffle retire */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static char *extractor;
static gboolean undo;

static const GOptionEntry OPTIONS[] = {
    {"extractor", 0, 0, G_OPTION_ARG_FILENAME, &extractor,
     "Retire all the columns of this extractor", "NAME"},
    {"undo", 0, 0, G_OPTION_ARG_NONE, &undo, "Take the columns back into use", NULL},
    {0},
};

static void print(const json_t *reply) {
    const json_t *columns = rf_field_at(reply, "columns");
    if (json_array_size(columns) == 0) {
        rf_print("Nothing to do: %s.\n",
                 undo ? "none of them is retired" : "they are retired already");
        return;
    }
    rf_print("%s", undo ? "Back in use: " : "Retired: ");
    for (size_t i = 0; i < json_array_size(columns); i++)
        rf_print("%s%s", i ? ", " : "", json_string_value(json_array_get(columns, i)));
    rf_print(undo ? ". Feed their values again.\n" : ".\n");
    if (rf_integer_at(reply, "completed"))
        rf_print("Modules that were waiting, and are now complete: %lld.\n",
                 rf_integer_at(reply, "completed"));
    if (rf_integer_at(reply, "removed"))
        rf_print("Modules that had no other measures, and were removed: %lld.\n",
                 rf_integer_at(reply, "removed"));
}

static bool run(const rf_call *call, GError **error) {
    if (call->argument_count == 0 && !extractor)
        return rf_fail(error, RF_ERROR_USAGE, "name columns, or an extractor with --extractor");
    json_t *columns = json_array();
    for (size_t i = 0; i < call->argument_count; i++)
        json_array_append_new(columns, json_string(call->arguments[i]));
    json_t *request = json_pack("{ss so ss* sb}", "op", "retire", "columns", columns, "extractor",
                                extractor, "undo", undo);
    return rf_call_and_print(call, request, print, error);
}

const rf_command rf_retire_command = {
    .name = "retire",
    .arguments = "[COLUMN...]",
    .summary = "Stop using columns, or an extractor",
    .details =
        "A retired column is neither awaited nor learned from, and its values are dropped if\n"
        "they come again. Labels and past scores stay as they are.\n\n"
        "  riffle retire age_days\n"
        "  riffle retire --extractor lizzard",
    .most_arguments = SIZE_MAX,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
