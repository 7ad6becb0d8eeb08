/* riffle remove */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static char *role;

static const GOptionEntry OPTIONS[] = {
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "\"reference\" for reference rows", "ROLE"},
    {0},
};

static void print(const json_t *reply) {
    rf_print("Removed %lld.\n", rf_integer_at(reply, "removed"));
}

static bool run(const rf_call *call, GError **error) {
    json_t *request = json_pack("{ss ss*}", "op", "remove", "as", role);
    return rf_call_and_print(call, rf_with_ids(request, call), print, error);
}

const rf_command rf_remove_command = {
    .name = "remove",
    .arguments = "ID...",
    .summary = "Take modules out of the project",
    .details = "They are not offered again unless they are fed again. Their labels are kept.",
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
