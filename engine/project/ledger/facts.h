/* The facts: every way in which a ledger changes. Each call adds one to the open record and applies
 * it. None can fail, so an operation checks its whole request before it records the first.
 *
 * Facts hold outcomes, such as the leases granted, and never requests. So a stored project comes
 * back the same under a release whose learners or strategies differ. */
#pragma once

#include "engine/project/ledger/ledger.h"
#include "proto/batch.h"

/* The whole new schema, as the fields of a `define`. */
void rf_record_schema(rf_ledger *self, const json_t *definition);
void rf_record_settings(rf_ledger *self, const json_t *settings);

/* The ledger's lists of words. That of a discrete column is RF_LIST_COLUMNS plus its number. */
typedef enum {
    RF_LIST_FEEDS,
    RF_LIST_LABELERS,
    RF_LIST_PATHS,
    RF_LIST_REFERENCE_CLASSES,
    RF_LIST_COLUMNS,
    RF_LIST_REASONS = 1 << 16,
} rf_word_list;

/* NULL if there is no such list. */
rf_names *rf_ledger_words(const rf_ledger *self, uint32_t list);

/* The word's number. There is a fact only if it is new. */
uint32_t rf_record_word(rf_ledger *self, uint32_t list, rf_text word);

/* That a feed's message was applied. */
void rf_record_message(rf_ledger *self, uint32_t feed, uint64_t seq, uint64_t digest,
                       uint64_t rows);

/* Updates the ledger's `refusals` with these entries. */
void rf_record_refusals(rf_ledger *self, const json_t *entries);

/* A put that waits for its replacement to end, and that end with its reply. */
void rf_record_held_put(rf_ledger *self, rf_text replacement, GBytes *put);
void rf_record_replacement_end(rf_ledger *self, rf_text replacement, const json_t *reply);

/* What a reported row does to its module. */
typedef enum {
    RF_ROW_ADDS,
    RF_ROW_SUPERSEDES, /* it makes a new version */
    RF_ROW_AMENDS,     /* it changes the current version's cells */
    RF_ROW_CONFIRMS,   /* it changes no cell, but who has reported, the role, or that it is back */
    RF_ROW_REPEATS,    /* it changes nothing, and is not stored */
} rf_row_effect;

typedef enum { RF_ROLE_KEPT, RF_ROLE_BULK, RF_ROLE_TEST, RF_ROLE_REFERENCE } rf_role;

typedef struct {
    rf_role role;
    uint32_t extractors; /* a bit for each that reports */
    size_t rows;
    const rf_text *ids;
    uint32_t *modules; /* RF_NONE for a row that adds one, until it is recorded */
    uint8_t *effects;
    size_t column_count;
    const uint32_t *columns;     /* their numbers in the schema */
    const double *const *values; /* for each of them, a cell a row */
} rf_row_changes;

void rf_record_rows(rf_ledger *self, const rf_row_changes *changes);

/* Sets the origins of these modules' current versions. */
void rf_record_origins(rf_ledger *self, bool is_reference, const uint32_t *modules,
                       const rf_origin *origins, size_t count);
void rf_record_removal(rf_ledger *self, bool is_reference, uint32_t module);

/* Completes the local versions that were made at or before this time. */
void rf_record_completion(rf_ledger *self, int64_t time_ms);

/* Retires columns, or brings them back. Their cells go, and the modules that awaited only their
 * extractor are complete. */
void rf_record_retirement(rf_ledger *self, const uint32_t *columns, size_t count, bool retires);

/* That the measures which follow were true at this time. There is a fact only on another day. */
void rf_record_date(rf_ledger *self, int64_t time_ms);

/* Has the learners start afresh on the examples as they now are. */
void rf_record_relearning(rf_ledger *self);

/* A sample of the modules at hand, as versions. The last `later` of them count as coming after it.
 */
void rf_record_sample(rf_ledger *self, bool is_reference, const uint32_t *versions, size_t count,
                      size_t later);

void rf_record_labels(rf_ledger *self, const rf_label *labels, size_t count);

/* Sets a label's note. An empty one is none. Returns false, with no fact, if it has that. */
bool rf_record_note(rf_ledger *self, uint32_t label, rf_text note);
void rf_record_withdrawal(rf_ledger *self, uint32_t label);

/* Moves all the labels of an orphan to a current version that has the same content and no label. */
void rf_record_carrying(rf_ledger *self, uint32_t orphan, uint32_t version);

/* Adds a waiting label, or if it has no class takes it away. */
void rf_record_waiting_label(rf_ledger *self, const rf_waiting_label *label);

/* Adds to the timeline the versions that the facts before it made examples, and withdraws those
 * that are examples no more. It comes last, so that a sample can go before them. A relearning
 * follows if one is due. */
void rf_record_teach(rf_ledger *self, bool closes_era);

/* The same for only the first of the ledger's `touched`. */
void rf_record_teach_first(rf_ledger *self, size_t count);

/* Of each lease, `version`, `audit` and `why` are read. `draws` is the random stream's counter. */
void rf_record_leases(rf_ledger *self, uint32_t labeler, int64_t expiry_ms, uint64_t draws,
                      const rf_lease *leases, size_t count);

typedef enum { RF_RELEASE, RF_SKIP, RF_UNSKIP } rf_dismissal;

void rf_record_dismissal(rf_ledger *self, rf_dismissal kind, uint32_t labeler, uint32_t module);

/* Between these two, write a forecast as engine/project/ledger/forecasts.h says. */
rf_writer *rf_begin_forecast(rf_ledger *self);
void rf_end_forecast(rf_ledger *self);

/* Gives the forecast with this number an outcome, or corrects the one that it has. */
void rf_record_outcome(rf_ledger *self, uint32_t forecast, const rf_outcome_heading *heading,
                       rf_hits hits);
void rf_record_forecast_withdrawal(rf_ledger *self, uint32_t forecast, bool outcome_only);

void rf_record_event(rf_ledger *self, const json_t *event);

/* That events have told of all eras so far, and of this many switches of mode. */
void rf_record_announced(rf_ledger *self, uint64_t switches);
