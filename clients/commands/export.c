/* riffle export */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/feed/exporting.h"
#include "clients/formats/text/spelling.h"

static char *format, *role;
static gboolean examples;

static const GOptionEntry OPTIONS[] = {
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &format,
     "csv, jsonl, arff or whole-arff (by the file's ending, or else csv)", "FORMAT"},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "Only the bulk, test or reference rows", "ROLE"},
    {"examples", 0, 0, G_OPTION_ARG_NONE, &examples,
     "Every labelled version, those of changed and removed modules too", NULL},
    {0},
};

static const struct {
    const char *name;
    rf_table_syntax syntax;
    bool whole;
} FORMATS[] = {{"csv", RF_CSV, true},
               {"jsonl", RF_JSON_LINES, true},
               {"arff", RF_ARFF, false},
               {"whole-arff", RF_ARFF, true}};

static const char *format_for(const char *path, bool json) {
    const char *ending = strrchr(path, '.');
    if (format)
        return format;
    if (ending && rf_same_word(rf_text_of(ending), ".arff"))
        return "arff";
    bool lines =
        ending && g_strv_contains((const char *[]){".jsonl", ".ndjson", ".json", NULL}, ending);
    return lines || (json && rf_is_stdout(path)) ? "jsonl" : "csv";
}

static bool choose_format(const char *name, rf_export_options *options, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        *options = (rf_export_options){FORMATS[i].syntax, FORMATS[i].whole, role, examples};
        if (rf_same_word(rf_text_of(name), FORMATS[i].name))
            return true;
    }
    return rf_fail(error, RF_ERROR_USAGE,
                   "cannot write \"%s\"; the formats are csv, jsonl, arff and whole-arff", name);
}

static bool run(const rf_call *call, GError **error) {
    const char *path = call->argument_count ? call->arguments[0] : "-";
    if (role && !g_utf8_validate(role, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--as takes bulk, test or reference");
    rf_export_options options;
    if (!choose_format(format_for(path, call->json), &options, error) ||
        !rf_output_file_check(path, error))
        return false;
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    size_t rows;
    if (!connection || !rf_export(connection, &options, path, &rows, error))
        return false;
    g_autoptr(json_t) result = json_pack("{sb sI}", "ok", true, "rows", (json_int_t)rows);
    if (call->json && !rf_is_stdout(path))
        rf_print_json(result);
    else if (!rf_is_stdout(path))
        rf_print("Wrote %zu row%s to %s%s.\n", rows, rows == 1 ? "" : "s", path,
                 options.whole ? "" : ": the measures and the goal, as Weka wants them");
    return true;
}

const rf_command rf_export_command = {
    .name = "export",
    .arguments = "[FILE]",
    .summary = "Write the modules, their labels and their risks as a table",
    .details = "Writes to FILE, or to standard output, where --json means JSON Lines.\n"
               "`riffle feed` reads the result back to the same table, or adds its labels and\n"
               "notes to a teammate's project. Only arff is not whole: it has just the measures\n"
               "and the goal, for Weka to learn from.\n\n"
               "  riffle export modules.csv\n"
               "  riffle export --to arff --examples",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
