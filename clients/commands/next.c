/* riffle next */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/formats/writing/findings.h"
#include "clients/views/next_view.h"

static gint64 count = 10;
static char *by, *search, *under, *format;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many modules (10)", "N"},
    {"by", 0, 0, G_OPTION_ARG_FILENAME, &by, "risk (the default), or density: risk per line",
     "ORDER"},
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

static const struct {
    const char *name;
    rf_printer *print;
} FORMATS[] = {{"table", rf_print_next}, {"lines", print_lines}, {"sarif", print_sarif}};

static bool run(const rf_call *call, GError **error) {
    size_t chosen = 0;
    while (format && chosen < G_N_ELEMENTS(FORMATS) && !g_str_equal(format, FORMATS[chosen].name))
        chosen++;
    if (chosen == G_N_ELEMENTS(FORMATS))
        return rf_fail(error, RF_ERROR_USAGE, "--format is table, lines or sarif, not \"%s\"",
                       format);
    if (by && !g_str_equal(by, "risk") && !g_str_equal(by, "density"))
        return rf_fail(error, RF_ERROR_USAGE, "--by is risk or density, not \"%s\"", by);
    if (count < 1)
        return rf_fail(error, RF_ERROR_USAGE, "-n must be 1 or more");
    return rf_call_and_print(call,
                             json_pack("{ss sI ss* ss* ss*}", "op", "next", "n", (json_int_t)count,
                                       "by", by, "search", search, "under", under),
                             FORMATS[chosen].print, error);
}

const rf_command rf_next_command = {
    .name = "next",
    .arguments = "",
    .summary = "List the modules to look at next, with their risks and reasons",
    .details = "By risk finds the most defects for each module read; by density, for each line.",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
