/* What applies each fact. They are in the files named *_facts.c, beside what records it. */
#pragma once

#include "engine/project/ledger/codecs.h"
#include "engine/project/ledger/facts.h"
#include "engine/project/ledger/record.h"

rf_applier rf_apply_schema, rf_apply_settings, rf_apply_word, rf_apply_message, rf_apply_rows,
    rf_apply_origin_of_format_1, rf_apply_origins, rf_apply_note, rf_apply_removal,
    rf_apply_completion, rf_apply_completion_of_format_1, rf_apply_refusals, rf_apply_sample,
    rf_apply_labels, rf_apply_withdrawal, rf_apply_teach, rf_apply_leases, rf_apply_dismissal,
    rf_apply_event, rf_apply_announced, rf_apply_forecast, rf_apply_outcome,
    rf_apply_forecast_withdrawal, rf_apply_carrying, rf_apply_waiting_label, rf_apply_held_put,
    rf_apply_replacement_end, rf_apply_retirement, rf_apply_teach_first, rf_apply_date,
    rf_apply_relearning;

/* Notes that the version may have become an example, or stopped being one. */
static inline void rf_touch(rf_ledger *self, const rf_modules *table, uint32_t version) {
    g_array_append_vals(self->touched, &(rf_touched){version, table->is_reference}, 1);
}
