#include "engine/project/ledger/recall.h"

#include "engine/project/ledger/appliers.h"
#include "engine/project/ledger/image.h"

static rf_applier *const APPLIERS[RF_FACT_END] = {
    [RF_FACT_SCHEMA] = rf_apply_schema,
    [RF_FACT_SETTINGS] = rf_apply_settings,
    [RF_FACT_WORD] = rf_apply_word,
    [RF_FACT_MESSAGE] = rf_apply_message,
    [RF_FACT_ROWS] = rf_apply_rows,
    [RF_FACT_ORIGIN_OF_FORMAT_1] = rf_apply_origin_of_format_1,
    [RF_FACT_ORIGINS] = rf_apply_origins,
    [RF_FACT_NOTE] = rf_apply_note,
    [RF_FACT_REMOVAL] = rf_apply_removal,
    [RF_FACT_COMPLETION_OF_FORMAT_1] = rf_apply_completion_of_format_1,
    [RF_FACT_REFUSALS] = rf_apply_refusals,
    [RF_FACT_COMPLETION] = rf_apply_completion,
    [RF_FACT_SAMPLE] = rf_apply_sample,
    [RF_FACT_LABELS] = rf_apply_labels,
    [RF_FACT_WITHDRAWAL] = rf_apply_withdrawal,
    [RF_FACT_TEACH] = rf_apply_teach,
    [RF_FACT_LEASES] = rf_apply_leases,
    [RF_FACT_DISMISSAL] = rf_apply_dismissal,
    [RF_FACT_EVENT] = rf_apply_event,
    [RF_FACT_ANNOUNCED] = rf_apply_announced,
    [RF_FACT_FORECAST] = rf_apply_forecast,
    [RF_FACT_OUTCOME] = rf_apply_outcome,
    [RF_FACT_FORECAST_WITHDRAWAL] = rf_apply_forecast_withdrawal,
    [RF_FACT_CARRYING] = rf_apply_carrying,
    [RF_FACT_WAITING_LABEL] = rf_apply_waiting_label,
    [RF_FACT_HELD_PUT] = rf_apply_held_put,
    [RF_FACT_REPLACEMENT_END] = rf_apply_replacement_end,
    [RF_FACT_RETIREMENT] = rf_apply_retirement,
    [RF_FACT_TEACH_FIRST] = rf_apply_teach_first,
    [RF_FACT_IMAGE] = rf_apply_image,
    [RF_FACT_DATE] = rf_apply_date,
    [RF_FACT_RELEARNING] = rf_apply_relearning,
};

static bool apply_fact(rf_ledger *self, rf_reader *in) {
    uint8_t kind;
    RF_READ(in, kind);
    return kind < RF_FACT_END && APPLIERS[kind] && APPLIERS[kind](self, in) && !in->failed;
}

bool rf_ledger_recall(rf_ledger *self, const void *record, size_t length, GError **error) {
    rf_reader in = {record, length, false};
    RF_READ(&in, self->now_ms);
    do {
        size_t offset = length - in.left;
        if (!apply_fact(self, &in))
            return rf_fail(error, RF_ERROR_DAMAGED,
                           "record %" G_GUINT64_FORMAT " makes no sense at byte %zu",
                           self->record_count + 1, offset);
    } while (in.left > 0);
    /* Format 1 had no fact for this. */
    if (rf_timeline_is_outdated(self->timeline))
        rf_apply_relearning(self, &in);
    bool is_image = ((const uint8_t *)record)[sizeof self->now_ms] == RF_FACT_IMAGE;
    rf_ledger_count_record(self, is_image ? 0 : length);
    return true;
}
