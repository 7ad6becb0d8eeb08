/* The operation `label`. */
#include "engine/project/operations/answers.h"
#include "engine/project/operations/following.h"
#include "engine/project/operations/intake.h"
#include "engine/project/operations/operations.h"

/* The version that a labeler who names none is speaking of. */
static uint32_t version_shown(const rf_ledger *ledger, uint32_t labeler, uint32_t module) {
    const rf_lease *lease = rf_labeler_shown(ledger->labelers, labeler, module);
    if (lease)
        return lease->version;
    /* Just after an answer on a superseded version, another is a resend or a second thought. */
    uint32_t latest = rf_latest_answer(ledger, labeler, module);
    const rf_label *label = latest == RF_NONE ? NULL : rf_label_at(ledger, latest);
    double lease_ms = 1000 * rf_number_at(ledger->settings, "lease_seconds");
    if (label && label->flags & RF_LABEL_LATE && ledger->now_ms - label->time_ms < lease_ms)
        return label->version;
    return rf_module_at(ledger->local, module)->version;
}

static uint32_t version_meant(const rf_turn *turn, uint32_t labeler, size_t row, uint32_t module) {
    uint32_t version = rf_version_named(turn, row, module);
    return version == RF_NONE ? version_shown(turn->ledger, labeler, module) : version;
}

static bool check_is_first(const rf_turn *turn, uint32_t labeler, const uint32_t *modules,
                           GError **error) {
    const rf_ledger *ledger = turn->ledger;
    for (size_t r = 0; rf_turn_flag(turn, "first") && r < turn->request->batch.rows; r++) {
        const rf_version *version =
            rf_version_at(ledger->local, version_meant(turn, labeler, r, modules[r]));
        uint32_t own = labeler == RF_NONE ? RF_NONE : rf_label_by(ledger, version, labeler);
        if (version->class != RF_NO_CLASS &&
            (own == RF_NONE || own != rf_holding_label(ledger, version)))
            return rf_fail(error, RF_ERROR_CONFLICT, "ids[%zu]: someone else has labelled it", r);
    }
    return true;
}

/* Records the label unless the labeler has already said just that. */
static void answer(rf_ledger *ledger, uint32_t labeler, uint32_t number, rf_class class) {
    const rf_version *version = rf_version_at(ledger->local, number);
    const rf_lease *lease = rf_labeler_shown(ledger->labelers, labeler, version->module);
    uint32_t own = rf_label_by(ledger, version, labeler);
    if (rf_label_stands(ledger, own) && rf_label_at(ledger, own)->class == class &&
        version->class == class) {
        if (lease && lease->version == number)
            rf_record_dismissal(ledger, RF_RELEASE, labeler, version->module);
        return;
    }
    bool was_shown = lease && lease->version == number;
    bool was_late = own != RF_NONE && rf_label_at(ledger, own)->flags & RF_LABEL_LATE;
    bool is_superseded = rf_module_at(ledger->local, version->module)->version != number;
    uint32_t held = rf_holding_label(ledger, version);
    rf_label label = {
        .time_ms = ledger->now_ms,
        .weight = held == RF_NONE ? 1 : rf_label_at(ledger, held)->weight,
        .version = number,
        .author = labeler,
        .class = class,
        .flags = (was_shown && lease->audit ? RF_LABEL_FAIR : 0) |
                 ((was_shown && is_superseded) || was_late ? RF_LABEL_LATE : 0),
    };
    rf_record_labels(ledger, &label, 1);
}

static void label_all(rf_turn *turn, const uint32_t *modules, const double *classes,
                      const rf_series *notes) {
    rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    rf_tally labelled = {.action = "label"};
    rf_tally corrected = {.action = "correct"};
    rf_tally noted = {.action = "note"};
    json_t *outdated = json_array();
    for (size_t r = 0; r < batch->rows; r++) {
        uint32_t labeler = rf_turn_enrol_labeler(turn);
        uint32_t version = version_meant(turn, labeler, r, modules[r]);
        rf_class before = rf_version_at(ledger->local, version)->class;
        rf_class class = (rf_class)classes[r];
        answer(ledger, labeler, version, class);
        uint32_t own = rf_label_by(ledger, rf_version_at(ledger->local, version), labeler);
        bool is_noted = notes->values && !isnan(notes->values[r]) &&
                        rf_record_note(ledger, own, rf_word_at(notes, r));
        if (is_noted && before == class)
            rf_tally_add(&noted, ledger, modules[r], class);
        if (rf_follow_own_content(ledger, version))
            version = rf_module_at(ledger->local, modules[r])->version;
        if (before != class)
            rf_tally_add(before == RF_NO_CLASS ? &labelled : &corrected, ledger, modules[r], class);
        if (version != rf_module_at(ledger->local, modules[r])->version)
            json_array_append_new(outdated,
                                  json_stringn(batch->ids[r].bytes, batch->ids[r].length));
    }
    rf_record_teach(ledger, false);
    rf_tally_publish(&labelled, turn);
    rf_tally_publish(&corrected, turn);
    rf_tally_publish(&noted, turn);
    rf_turn_reply(turn, "{si si so}", "labelled", (int)labelled.count, "corrected",
                  (int)corrected.count, "outdated", outdated);
}

bool rf_handle_label(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    uint32_t labeler;
    g_autoptr(rf_intake) intake = rf_intake_new(ledger->schema, batch, error);
    if (!intake || !rf_turn_labeler(turn, &labeler, error))
        return false;
    g_autofree uint32_t *modules = rf_turn_modules(turn, ledger->local, error);
    const double *classes = modules ? rf_intake_classes(intake, ledger->schema, error) : NULL;
    if (!classes || !rf_check_versions(turn, modules, error) ||
        !check_is_first(turn, labeler, modules, error))
        return false;
    for (size_t r = 0; r < batch->rows; r++) {
        if (isnan(classes[r])) {
            g_autofree char *known = rf_names_join(ledger->schema->classes);
            return rf_fail(error, RF_ERROR_INVALID, "labels[%zu] is nil; the classes are %s", r,
                           known);
        }
    }
    rf_series notes = rf_intake_words(intake, &batch->details[RF_LABEL_NOTES]);
    label_all(turn, modules, classes, &notes);
    return true;
}
