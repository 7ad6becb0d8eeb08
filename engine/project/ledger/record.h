/* The open record: the facts of one request, as the store will hold them.
 *
 * The numbers and each fact's bytes are the store's format. To change a fact, add a new kind. */
#pragma once

#include "engine/project/ledger/ledger.h"

typedef enum {
    RF_FACT_SCHEMA = 1,
    RF_FACT_SETTINGS = 2,
    RF_FACT_WORD = 3,
    RF_FACT_MESSAGE = 4,
    RF_FACT_ROWS = 5,
    RF_FACT_ORIGIN_OF_FORMAT_1 = 6,
    RF_FACT_REMOVAL = 7,
    RF_FACT_COMPLETION_OF_FORMAT_1 = 8,
    RF_FACT_SAMPLE = 9,
    RF_FACT_LABELS = 10,
    RF_FACT_WITHDRAWAL = 11,
    RF_FACT_TEACH = 12,
    RF_FACT_LEASES = 13,
    RF_FACT_DISMISSAL = 14,
    RF_FACT_EVENT = 15,
    RF_FACT_ANNOUNCED = 16,
    RF_FACT_ORIGINS = 17,
    RF_FACT_NOTE = 18,
    RF_FACT_CARRYING = 19,
    RF_FACT_WAITING_LABEL = 20,
    RF_FACT_HELD_PUT = 21,
    RF_FACT_REPLACEMENT_END = 22,
    RF_FACT_RETIREMENT = 23,
    RF_FACT_TEACH_FIRST = 24,
    RF_FACT_DATE = 25,
    RF_FACT_RELEARNING = 26,
    RF_FACT_IMAGE = 27,
    RF_FACT_COMPLETION = 28,
    RF_FACT_REFUSALS = 29,
    RF_FACT_FORECAST = 40,
    RF_FACT_OUTCOME = 41,
    RF_FACT_FORECAST_WITHDRAWAL = 42,
    RF_FACT_END
} rf_fact_kind;

/* Returns false if the fact does not fit the ledger. */
typedef bool rf_applier(rf_ledger *self, rf_reader *in);

/* The fact's bytes are written between these two. The second applies it. */
rf_writer *rf_fact_begin(rf_ledger *self, rf_fact_kind kind);
void rf_fact_end(rf_ledger *self, rf_applier *apply);

/* Records a fact that is a few numbers. */
#define RF_RECORD_NUMBERS(self, kind, apply, ...)     \
    do {                                              \
        const uint64_t numbers[] = {__VA_ARGS__};     \
        RF_WRITE(rf_fact_begin(self, kind), numbers); \
        rf_fact_end(self, apply);                     \
    } while (false)

static inline uint64_t rf_read_number(rf_reader *in) {
    return rf_read_count(in, 0);
}

/* Ends the open record and returns it, or NULL if there has been no fact. */
GBytes *rf_ledger_take_record(rf_ledger *self);

/* Counts a record that has been made or recalled. */
void rf_ledger_count_record(rf_ledger *self, size_t length);
