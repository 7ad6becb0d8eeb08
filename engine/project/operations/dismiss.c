/* The operations `skip` and `release`, which end leases without a label. */
#include "engine/project/operations/answers.h"
#include "engine/project/operations/operations.h"

bool rf_handle_skip(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    uint32_t labeler;
    g_autofree uint32_t *modules = rf_turn_modules(turn, ledger->local, error);
    if (!modules || !rf_turn_labeler(turn, &labeler, error))
        return false;
    rf_tally skipped = {.action = "skip"};
    for (size_t r = 0; r < turn->request->batch.rows; r++) {
        labeler = rf_turn_enrol_labeler(turn);
        if (rf_labeler_has_skipped(ledger->labelers, labeler, modules[r]))
            continue;
        rf_record_dismissal(ledger, RF_SKIP, labeler, modules[r]);
        rf_tally_add(&skipped, ledger, modules[r], RF_NO_CLASS);
    }
    rf_tally_publish(&skipped, turn);
    rf_turn_reply(turn, "{si}", "skipped", (int)skipped.count);
    return true;
}

static uint32_t *reserved_modules(const rf_labelers *labelers, size_t *count) {
    uint32_t *modules = g_new(uint32_t, labelers->reserved.length + 1);
    *count = 0;
    for (const GList *link = labelers->reserved.head; link; link = link->next)
        modules[(*count)++] = ((const rf_lease *)link->data)->module;
    return modules;
}

bool rf_handle_release(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    size_t count = turn->request->batch.rows;
    uint32_t labeler;
    g_autofree uint32_t *modules = turn->request->batch.ids
                                       ? rf_turn_modules(turn, ledger->local, error)
                                       : reserved_modules(ledger->labelers, &count);
    if (!modules || !rf_turn_labeler(turn, &labeler, error))
        return false;
    int released = 0;
    for (size_t i = 0; i < count; i++) {
        if (rf_labeler_shown(ledger->labelers, labeler, modules[i])) {
            rf_record_dismissal(ledger, RF_RELEASE, labeler, modules[i]);
            released++;
        }
    }
    rf_turn_reply(turn, "{si}", "released", released);
    return true;
}
