/* riffle rename */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static gboolean is_extractor;

static const GOptionEntry OPTIONS[] = {
    {"extractor", 0, 0, G_OPTION_ARG_NONE, &is_extractor, "OLD is an extractor, not a column",
     NULL},
    {0},
};

static void print(G_GNUC_UNUSED const json_t *reply) {
    rf_print("Renamed. Feed it under the new name from now on.\n");
}

static bool run(const rf_call *call, GError **error) {
    json_t *request = json_pack("{ss ss ss}", "op", "rename", is_extractor ? "extractor" : "column",
                                call->arguments[0], "to", call->arguments[1]);
    return rf_call_and_print(call, request, print, error);
}

const rf_command rf_rename_command = {
    .name = "rename",
    .arguments = "OLD NEW",
    .summary = "Give a column or an extractor another name",
    .details = "Its values, and all that was learned from them, stay.\n\n"
               "  riffle rename complexty complexity",
    .least_arguments = 2,
    .most_arguments = 2,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
