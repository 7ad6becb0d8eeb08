/* The operation `findings`. */
#include "engine/project/operations/answers.h"
#include "engine/project/operations/operations.h"

enum { DEFAULT_COUNT = 1000 };

/* Whether a person gave this label of the target, and it holds on its version. */
static bool is_finding(const rf_ledger *ledger, uint32_t number) {
    const rf_label *label = rf_label_at(ledger, number);
    return rf_label_stands(ledger, number) && !(label->flags & RF_LABEL_REFERENCE) &&
           label->class == ledger->schema->target &&
           rf_version_at(ledger->local, label->version)->class == label->class;
}

/* What has become of the code in which a defect was found. */
static const char *state_of(const rf_modules *table, uint32_t version) {
    const rf_module *module = rf_module_at(table, rf_version_at(table, version)->module);
    rf_origin then = rf_version_origin(table, version);
    rf_origin now = rf_version_origin(table, module->version);
    if (module->removed)
        return "removed";
    if (module->version == version || (then.digest && then.digest == now.digest))
        return "open";
    return now.fixed_at_ms > then.fixed_at_ms ? "fixed" : "changed";
}

/* Its place is where the module is now. */
static json_t *describe_finding(const rf_ledger *ledger, uint32_t number) {
    const rf_modules *table = ledger->local;
    const rf_label *label = rf_label_at(ledger, number);
    uint32_t current = rf_module_at(table, rf_version_at(table, label->version)->module)->version;
    const char *state = state_of(table, label->version);
    json_t *finding = rf_describe_version(ledger, table, current);
    json_object_update_new(
        finding, json_pack("{sI si ss? ss sI ss so?}", "number",
                           (json_int_t)rf_number_of(ledger->label_numbers, number) + 1, "version",
                           (int)rf_version_ordinal(table, label->version), "note",
                           rf_label_note(ledger, number), "labeler",
                           rf_names_get(ledger->labelers->names, label->author), "time",
                           (json_int_t)label->time_ms, "state", state, "fixed_at",
                           g_str_equal(state, "fixed")
                               ? json_integer(rf_version_origin(table, current).fixed_at_ms)
                               : NULL));
    return finding;
}

bool rf_handle_findings(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_ledger *ledger = turn->ledger;
    size_t most = MIN(rf_turn_count(turn, "n", DEFAULT_COUNT), (size_t)RF_MAX_RANKED);
    size_t before = rf_turn_count(turn, "before", SIZE_MAX), total = 0;
    json_t *findings = json_array();
    for (uint32_t number = ledger->labels->len; number-- > 0;) {
        if (!is_finding(ledger, number))
            continue;
        total++;
        if (rf_number_of(ledger->label_numbers, number) + 1 < before &&
            json_array_size(findings) < most)
            json_array_append_new(findings, describe_finding(ledger, number));
    }
    rf_turn_reply(turn, "{so sI}", "findings", findings, "total", (json_int_t)total);
    return true;
}
