/* The operation `undo`. */
#include "engine/project/operations/answers.h"
#include "engine/project/operations/operations.h"

static const rf_deed NO_DEED = {RF_NONE, RF_NONE};

static bool stands(const rf_ledger *ledger, uint32_t labeler, rf_deed deed) {
    if (deed.module == RF_NONE)
        return false;
    return deed.label == RF_NONE ? rf_labeler_has_skipped(ledger->labelers, labeler, deed.module)
                                 : rf_label_stands(ledger, deed.label);
}

static rf_deed latest_deed(const rf_ledger *ledger, uint32_t labeler) {
    size_t count;
    const rf_deed *deeds = rf_labeler_deeds(ledger->labelers, labeler, &count);
    while (count > 0 && !stands(ledger, labeler, deeds[count - 1]))
        count--;
    return count > 0 ? deeds[count - 1] : NO_DEED;
}

/* With no version named only the latest label is looked at, so that a resent undo does not reach an
 * earlier version's. */
static rf_deed deed_on(const rf_ledger *ledger, uint32_t labeler, uint32_t module,
                       uint32_t version) {
    uint32_t label = version == RF_NONE || labeler == RF_NONE
                         ? rf_latest_answer(ledger, labeler, module)
                         : rf_label_by(ledger, rf_version_at(ledger->local, version), labeler);
    return (rf_deed){module, rf_label_stands(ledger, label) ? label : RF_NONE};
}

/* Whoever takes an answer back is about to give another, so no one else is offered the module. */
static void lease_again(rf_ledger *ledger, uint32_t labeler, uint32_t version) {
    const rf_version *held = rf_version_at(ledger->local, version);
    const rf_module *module = rf_module_at(ledger->local, held->module);
    const rf_lease *other =
        g_hash_table_lookup(ledger->labelers->reservations, GUINT_TO_POINTER(held->module));
    if (module->version != version || module->pool_place == RF_NONE || !held->queried ||
        rf_labeler_has_skipped(ledger->labelers, labeler, held->module) ||
        (other && rf_lease_is_open(ledger, other)))
        return;
    rf_lease lease = {.version = version, .audit = held->fair, .why = "you took back your answer"};
    rf_record_leases(ledger, labeler, rf_lease_expiry_ms(ledger), ledger->labelers->draws, &lease,
                     1);
}

/* Undoing what is already undone is a resend. Undoing another's label is a mistake worth telling.
 */
static bool check_own(const rf_ledger *ledger, uint32_t labeler, uint32_t module, GError **error) {
    uint32_t holding = rf_holding_label(ledger, rf_current_version(ledger->local, module));
    if (holding == RF_NONE || rf_latest_answer(ledger, labeler, module) != RF_NONE ||
        rf_labeler_has_skipped(ledger->labelers, labeler, module))
        return true;
    const rf_label *label = rf_label_at(ledger, holding);
    bool is_fed = label->flags & RF_LABEL_FED;
    return rf_fail(
        error, RF_ERROR_CONFLICT,
        "the label of \"%s\" is from %s \"%s\"; label it again to correct it",
        rf_names_get(ledger->local->ids, module), is_fed ? "the feed" : "the labeler",
        rf_names_get(is_fed ? ledger->feed_names : ledger->labelers->names, label->author));
}

static void undo(rf_ledger *ledger, uint32_t labeler, rf_deed deed, rf_tally *tally,
                 json_t *undone) {
    if (!stands(ledger, labeler, deed))
        return;
    uint32_t version = rf_module_at(ledger->local, deed.module)->version;
    rf_class class = RF_NO_CLASS;
    if (deed.label == RF_NONE) {
        rf_record_dismissal(ledger, RF_UNSKIP, labeler, deed.module);
    } else {
        version = rf_label_at(ledger, deed.label)->version;
        deed.module = rf_version_at(ledger->local, version)->module;
        class = rf_label_at(ledger, deed.label)->class;
        rf_record_withdrawal(ledger, deed.label);
    }
    lease_again(ledger, labeler, version);
    json_t *entry = rf_describe_version(ledger, ledger->local, version);
    json_object_set_new(entry, "label", rf_describe_class(ledger, ledger->local, class));
    json_array_append_new(undone, entry);
    rf_tally_add(tally, ledger, deed.module, class);
}

bool rf_handle_undo(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    uint32_t labeler;
    g_autofree uint32_t *modules = rf_turn_modules(turn, ledger->local, error);
    if (!modules || !rf_turn_labeler(turn, &labeler, error) ||
        !rf_check_versions(turn, modules, error))
        return false;
    for (size_t r = 0; r < batch->rows; r++)
        if (!check_own(ledger, labeler, modules[r], error))
            return false;
    rf_tally tally = {.action = "undo"};
    json_t *undone = json_array();
    if (!batch->ids)
        undo(ledger, labeler, latest_deed(ledger, labeler), &tally, undone);
    for (size_t r = 0; r < batch->rows; r++)
        undo(ledger, labeler,
             deed_on(ledger, labeler, modules[r], rf_version_named(turn, r, modules[r])), &tally,
             undone);
    rf_record_teach(ledger, false);
    rf_tally_publish(&tally, turn);
    rf_turn_reply(turn, "{so}", "undone", undone);
    return true;
}
