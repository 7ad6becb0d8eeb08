#include "engine/project/operations/answers.h"

#include "engine/project/operations/intake.h"

enum { MOST_IDS_IN_AN_EVENT = 1000 };

void rf_tally_add(rf_tally *self, const rf_ledger *ledger, uint32_t module, rf_class class) {
    if (self->count++ == 0) {
        self->ids = json_array();
        self->labels = json_array();
    }
    if (self->count > MOST_IDS_IN_AN_EVENT)
        return;
    json_array_append_new(self->ids, json_string(rf_names_get(ledger->local->ids, module)));
    json_array_append_new(self->labels, rf_describe_class(ledger, ledger->local, class));
}

void rf_tally_publish(rf_tally *self, rf_turn *turn) {
    if (self->count > 0)
        rf_turn_publish(turn, "label",
                        json_pack("{ss ss si so so}", "labeler", rf_turn_text(turn, "labeler", ""),
                                  "action", self->action, "count", (int)self->count, "ids",
                                  self->ids, "labels", self->labels));
}

bool rf_label_stands(const rf_ledger *ledger, uint32_t label) {
    return label != RF_NONE && !(rf_label_at(ledger, label)->flags &
                                 (RF_LABEL_FED | RF_LABEL_REPLACED | RF_LABEL_WITHDRAWN));
}

uint32_t rf_latest_answer(const rf_ledger *ledger, uint32_t labeler, uint32_t module) {
    uint32_t latest = RF_NONE;
    for (uint32_t number = rf_module_at(ledger->local, module)->version;
         labeler != RF_NONE && number != RF_NONE;
         number = rf_version_at(ledger->local, number)->previous) {
        uint32_t own = rf_label_by(ledger, rf_version_at(ledger->local, number), labeler);
        if (own != RF_NONE && (latest == RF_NONE || own > latest))
            latest = own;
    }
    return latest;
}

uint32_t rf_version_named(const rf_turn *turn, size_t row, uint32_t module) {
    const double *ordinals = turn->request->batch.details[RF_VERSIONS].values;
    return ordinals && !isnan(ordinals[row])
               ? rf_version_by_ordinal(turn->ledger->local, module, ordinals[row])
               : RF_NONE;
}

bool rf_check_versions(const rf_turn *turn, const uint32_t *modules, GError **error) {
    const rf_batch *batch = &turn->request->batch;
    const double *ordinals = batch->details[RF_VERSIONS].values;
    if (ordinals && !batch->ids)
        return rf_fail(error, RF_ERROR_INVALID, "versions: they need ids");
    if (!rf_intake_check_range(&(rf_intake){.batch = batch}, RF_VERSIONS, 1, UINT32_MAX, error))
        return false;
    for (size_t r = 0; ordinals && r < batch->rows; r++)
        if (!isnan(ordinals[r]) && rf_version_named(turn, r, modules[r]) == RF_NONE)
            return rf_fail(error, RF_ERROR_UNKNOWN, "versions[%zu]: \"%.*s\" has no version %g", r,
                           RF_TEXT_ARGS(batch->ids[r]), ordinals[r]);
    return true;
}
