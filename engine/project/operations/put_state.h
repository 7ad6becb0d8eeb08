/* A put while it is handled: what the steps in the put_ files share. */
#pragma once

#include "engine/project/operations/intake.h"
#include "proto/digest.h"

/* What a put says besides its rows. This is also the stored form of a held put's. */
typedef struct {
    int64_t time_ms;
    uint32_t feed;
    uint16_t role, only_labels;
} rf_put_terms;

/* What one put, or all those of a replacement, came to. */
typedef struct {
    size_t accepted, added, changed, labelled, overruled, carried, unmatched, waiting;
    GArray *superseded; /* the modules whose labelled version was superseded */
    json_t *ignored;    /* the retired columns that came, as keys */
} rf_put_counts;

typedef struct {
    rf_ledger *ledger;
    rf_put_terms terms;
    rf_batch batch; /* without its retired columns */
    rf_intake *intake;
    rf_modules *table;
    const double *classes; /* of local rows */
    rf_put_counts *counts;
    rf_row_changes changes;
    bool *is_first; /* for each row, whether it is an extractor's first on its version */
} rf_put;

/* The notes, in words or numbers. A missing value or an absent note gives NAN. */
static inline double rf_detail_at(const double *values, size_t row) {
    return values ? values[row] : NAN;
}

/* 0 if the row has none. */
static inline uint64_t rf_digest_at(const rf_series *digests, size_t row) {
    rf_text given = rf_word_at(digests, row);
    return given.length ? rf_digest_of(given) : 0;
}

static inline rf_series rf_put_words(rf_put *self, rf_detail note) {
    return rf_intake_words(self->intake, &self->batch.details[note]);
}

/* For each row, the number of its word in the list, to which new words are added. */
static inline const double *rf_put_record_words(rf_put *self, rf_detail note, rf_word_list list) {
    rf_series words = rf_put_words(self, note);
    return rf_intake_numbers(self->intake, self->ledger, &words, list, true);
}
