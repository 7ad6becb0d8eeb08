/* riffle next */
#include "clients/cli/output.h"
#include "clients/cli/output_formats.h"
#include "clients/formats/writing/ranked_list.h"
#include "clients/views/next_view.h"

static gint64 count = G_MININT64, budget = G_MININT64; /* until they are given */
static gboolean labelled;
static char *by, *per, *search, *under, *format;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many modules (10)", "N"},
    {"budget", 0, 0, G_OPTION_ARG_INT64, &budget, "The best list for this much reading", "LINES"},
    {"by", 0, 0, G_OPTION_ARG_FILENAME, &by,
     "risk, or density: risk per line (the project's own order)", "ORDER"},
    {"per", 0, 0, G_OPTION_ARG_FILENAME, &per, "module (the default), file or folder", "UNIT"},
    {"labelled", 0, 0, G_OPTION_ARG_NONE, &labelled, "Also list modules that have a label", NULL},
    {"search", 0, 0, G_OPTION_ARG_FILENAME, &search, "Only ids that hold this text", "TEXT"},
    {"under", 0, 0, G_OPTION_ARG_FILENAME, &under, "Only modules in this folder", "FOLDER"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
     "table (the default), lines (path:line: for editors) or sarif", "FORMAT"},
    {0},
};

static void print_lines(const json_t *reply) {
    g_auto(GStrv) lines = rf_location_lines(reply);
    for (char **line = lines; *line; line++)
        rf_print("%s\n", *line);
}

static void print_sarif(const json_t *reply) {
    g_autoptr(json_t) log = rf_sarif_document(reply);
    rf_print_json(log);
}

static const rf_output_format FORMATS[] = {
    {"table", rf_print_next}, {"lines", print_lines}, {"sarif", print_sarif}, {0}};

static json_t *if_given(gint64 number) {
    return number > 0 ? json_integer(number) : NULL;
}

static bool run(const rf_call *call, GError **error) {
    rf_printer *print = rf_printer_named(FORMATS, format, call->json, error);
    if (!print)
        return false;
    if (by && !g_str_equal(by, "risk") && !g_str_equal(by, "density"))
        return rf_fail(error, RF_ERROR_USAGE, "--by is risk or density, not \"%s\"", by);
    if (g_strcmp0(per, "function") == 0)
        per = "module";
    if (per && !g_strv_contains((const char *[]){"module", "file", "folder", NULL}, per))
        return rf_fail(error, RF_ERROR_USAGE, "--per is module, file or folder, not \"%s\"", per);
    if ((count < 1 && count != G_MININT64) || (budget < 1 && budget != G_MININT64))
        return rf_fail(error, RF_ERROR_USAGE, "-n and --budget must be 1 or more");
    json_t *request =
        json_pack("{ss so* so* ss* ss* ss* ss* so*}", "op", "next", "n", if_given(count), "budget",
                  if_given(budget), "by", by, "per", per, "search", search, "under", under,
                  "labelled", labelled ? json_true() : NULL);
    return rf_call_and_print(call, request, print, error);
}

const rf_command rf_next_command = {
    .name = "next",
    .arguments = "",
    .summary = "List the modules to look at next, with their risks and reasons",
    .details = "By risk finds the most defects for each module read; by density, for each line.\n"
               "A scanned project is ordered by density, and so is a list with a budget.\n\n"
               "  riffle next --budget 500\n"
               "  riffle next --per file --under src",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
