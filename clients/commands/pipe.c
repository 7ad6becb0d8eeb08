/* `riffle pipe`: the engine for a program that starts it, as the Python package does. */
#include "clients/cli/command.h"
#include "clients/pipe/relay.h"
#include "clients/pipe/workbench.h"

static gboolean serves_workbench;

static const GOptionEntry OPTIONS[] = {
    {"workbench", 0, 0, G_OPTION_ARG_NONE, &serves_workbench,
     "Train, predict and cross-validate, with no project", NULL},
    {0},
};

static bool run(const rf_call *call, GError **error) {
    return serves_workbench ? rf_serve_workbench(error) : rf_relay_requests(&call->address, error);
}

const rf_command rf_pipe_command = {
    .name = "pipe",
    .arguments = "",
    .summary = "Answer the protocol on standard input and output, for a program with no server",
    .details = "Each request and reply is its length, in eight little-endian bytes, and then one\n"
               "msgpack map. The Python package starts this command by itself.",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
