/* `riffle findings`: the defects that people found, and what has become of the code. */
#include "clients/connection/findings.h"

#include "clients/cli/output_formats.h"
#include "clients/views/findings_view.h"

static char *format;
static gboolean only_open;

static const GOptionEntry OPTIONS[] = {
    {"open", 0, 0, G_OPTION_ARG_NONE, &only_open, "Only those that no fix has followed", NULL},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text (the default), markdown, sarif or json",
     "FORMAT"},
    {0},
};

static const rf_output_format FORMATS[] = {{"text", rf_print_findings},
                                           {"markdown", rf_print_findings_as_markdown},
                                           {"sarif", rf_print_findings_as_sarif},
                                           {0}};

static bool run(const rf_call *call, GError **error) {
    rf_printer *print = rf_printer_named(FORMATS, format, call->json, error);
    g_autoptr(rf_connection) connection = print ? rf_connection_new(&call->address, error) : NULL;
    g_autoptr(json_t) reply = connection ? rf_all_findings(connection, error) : NULL;
    if (!reply)
        return false;
    json_t *findings = rf_field_at(reply, "findings");
    for (size_t i = json_array_size(findings); only_open && i--;)
        if (!rf_finding_is_open(json_array_get(findings, i)))
            json_array_remove(findings, i);
    print(reply);
    return true;
}

const rf_command rf_findings_command = {
    .name = "findings",
    .arguments = "",
    .summary = "List the defects that people found, and say whether they have been fixed",
    .details =
        "A finding is a person's label of the target class, with their note. Its state is as\n"
        "of the last scan or feed.\n\n"
        "  riffle label src/io.c:read_all bad --note 'Leaks the buffer on a short read'\n"
        "  riffle findings --open --format markdown\n",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
