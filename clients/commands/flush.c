/* riffle flush */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static void print(const json_t *reply) {
    rf_print("Modules completed: %lld. Eras closed so far: %lld.\n",
             rf_integer_at(reply, "completed"), rf_integer_at(reply, "eras"));
}

static bool run(const rf_call *call, GError **error) {
    return rf_call_and_print(call, json_pack("{ss}", "op", "flush"), print, error);
}

const rf_command rf_flush_command = {
    .name = "flush",
    .arguments = "",
    .summary = "Stop waiting for extractors, and close the open era",
    .details = "Modules that some extractor has not reported on join the pool with those cells\n"
               "missing. A report that comes later still fills them in.",
    .takes = RF_TAKES_PROJECT,
    .run = run,
};
