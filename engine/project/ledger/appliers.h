/* The ledger's own view of facts: their stored kinds, and what applies each.
 *
 * The numbers and each fact's bytes are the store's format. To change a fact, add a new kind. */
#pragma once

#include "engine/project/ledger/facts.h"

typedef enum {
    RF_FACT_SCHEMA = 1,
    RF_FACT_SETTINGS = 2,
    RF_FACT_WORD = 3,
    RF_FACT_MESSAGE = 4,
    RF_FACT_ROWS = 5,
    RF_FACT_ORIGIN_OF_FORMAT_1 = 6,
    RF_FACT_REMOVAL = 7,
    RF_FACT_COMPLETION = 8,
    RF_FACT_SURVEY = 9,
    RF_FACT_LABELS = 10,
    RF_FACT_WITHDRAWAL = 11,
    RF_FACT_TEACH = 12,
    RF_FACT_LEASES = 13,
    RF_FACT_DISMISSAL = 14,
    RF_FACT_EVENT = 15,
    RF_FACT_ANNOUNCED = 16,
    RF_FACT_ORIGINS = 17,
    RF_FACT_NOTE = 18,
    RF_FACT_FORECAST = 40,
    RF_FACT_OUTCOME = 41,
    RF_FACT_FORECAST_WITHDRAWAL = 42,
    RF_FACT_END
} rf_fact_kind;

/* The fact's bytes are written between these two. The second applies it. */
rf_writer *rf_fact_begin(rf_ledger *self, rf_fact_kind kind);
void rf_fact_end(rf_ledger *self);

/* Records a fact that is a few numbers. */
#define RF_RECORD_NUMBERS(self, kind, ...)            \
    do {                                              \
        const uint64_t numbers[] = {__VA_ARGS__};     \
        RF_WRITE(rf_fact_begin(self, kind), numbers); \
        rf_fact_end(self);                            \
    } while (false)

static inline uint64_t rf_read_number(rf_reader *in) {
    return rf_read_count(in, 0);
}

/* Each returns false if the fact does not fit the ledger. */
typedef bool rf_applier(rf_ledger *self, rf_reader *in);
rf_applier rf_apply_schema, rf_apply_settings, rf_apply_word, rf_apply_message, rf_apply_rows,
    rf_apply_origin_of_format_1, rf_apply_origins, rf_apply_note, rf_apply_removal,
    rf_apply_completion, rf_apply_survey, rf_apply_labels, rf_apply_withdrawal, rf_apply_teach,
    rf_apply_leases, rf_apply_dismissal, rf_apply_event, rf_apply_announced;
rf_applier rf_apply_forecast, rf_apply_outcome, rf_apply_forecast_withdrawal;

void rf_give_default_classes(rf_schema *schema);

/* Notes that the version may have become an example, or stopped being one. */
void rf_touch(rf_ledger *self, const rf_modules *table, uint32_t version);
