/* riffle ask */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/grid.h"

static gint64 count = 1;
static char *strategy;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many modules (1)", "N"},
    {"strategy", 0, 0, G_OPTION_ARG_FILENAME, &strategy, "How to choose them, this once", "NAME"},
    {0},
};

static void print(const json_t *reply) {
    const json_t *queries = rf_field_at(reply, "queries");
    g_autoptr(rf_grid) grid = rf_grid_new("module|why");
    for (size_t i = 0; i < json_array_size(queries); i++) {
        rf_grid_add(grid, "%s", rf_string_at(json_array_get(queries, i), "id"));
        rf_grid_add(grid, "%s", rf_string_at(json_array_get(queries, i), "why"));
    }
    if (json_array_size(queries) > 0) {
        rf_grid_print(grid);
        rf_tell("Answer with `riffle label ID CLASS`, or `riffle skip ID`.\n");
    } else if (rf_integer_at(reply, "pool") == 0) {
        rf_tell("None is left: every complete module has a label.\n");
    } else if (rf_integer_at(reply, "leased") > 0) {
        rf_tell("All that are left for you are leased to others (%lld). Try again later.\n",
                rf_integer_at(reply, "leased"));
    } else {
        rf_tell("You have skipped all that are left (%lld).\n", rf_integer_at(reply, "pool"));
    }
}

static bool run(const rf_call *call, GError **error) {
    if (count < 1)
        return rf_fail(error, RF_ERROR_USAGE, "-n must be 1 or more");
    return rf_call_apply_seed(call, error) &&
           rf_call_and_print(call,
                             json_pack("{ss ss sI ss*}", "op", "ask", "labeler", call->labeler, "n",
                                       (json_int_t)count, "strategy", strategy),
                             print, error);
}

const rf_command rf_ask_command = {
    .name = "ask",
    .arguments = "",
    .summary = "Get modules to label, reserved for you",
    .details = "Your unanswered queries come first, so asking again draws nothing new.\n"
               "The strategies are informed, random, smallest, uncertainty, likeliest and reading.",
    .takes = RF_TAKES_PROJECT | RF_TAKES_LABELER,
    .options = OPTIONS,
    .run = run,
};
