/* riffle skip */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static void print(const json_t *reply) {
    rf_print("Skipped %lld.\n", rf_integer_at(reply, "skipped"));
}

static bool run(const rf_call *call, GError **error) {
    json_t *request = json_pack("{ss ss}", "op", "skip", "labeler", call->labeler);
    return rf_call_and_print(call, rf_with_ids(request, call), print, error);
}

const rf_command rf_skip_command = {
    .name = "skip",
    .arguments = "ID...",
    .summary = "Leave modules to other labelers",
    .details = "They are not offered to you again, unless you undo the skip.",
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .takes = RF_TAKES_PROJECT | RF_TAKES_LABELER,
    .run = run,
};
