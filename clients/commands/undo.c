/* riffle undo */
#include "clients/cli/command.h"
#include "clients/cli/output.h"

static void print(const json_t *reply) {
    const json_t *undone = rf_field_at(reply, "undone");
    if (json_array_size(undone) == 0)
        rf_print("You have no label or skip to undo.\n");
    for (size_t i = 0; i < json_array_size(undone); i++) {
        const char *id = rf_string_at(json_array_get(undone, i), "id");
        const char *label = rf_string_at(json_array_get(undone, i), "label");
        if (label)
            rf_print("Withdrew the label %s of %s.\n", label, id);
        else
            rf_print("Withdrew the skip of %s.\n", id);
    }
}

static bool run(const rf_call *call, GError **error) {
    json_t *request = json_pack("{ss ss}", "op", "undo", "labeler", call->labeler);
    return rf_call_and_print(call, rf_with_ids(request, call), print, error);
}

const rf_command rf_undo_command = {
    .name = "undo",
    .arguments = "[ID...]",
    .summary = "Withdraw your latest label or skip, or those of some modules",
    .details = "Models, scores and evidence become what they would have been without it.",
    .most_arguments = SIZE_MAX,
    .takes = RF_TAKES_PROJECT | RF_TAKES_LABELER,
    .run = run,
};
