/* A request's batch, checked against the project and put in its terms. */
#pragma once

#include "engine/project/ledger/facts.h"

#define RF_LATEST_MS 1e15

/* The row's word in a series of words. It is empty if that, or the series, is missing. */
static inline rf_text rf_word_at(const rf_series *words, size_t row) {
    return words->values && !isnan(words->values[row])
               ? rf_names_text(words->words, (uint32_t)words->values[row])
               : (rf_text){"", 0};
}

/* Read the fields freely. */
typedef struct {
    const rf_batch *batch;
    uint32_t *columns;     /* for each of the batch's, its number in the schema */
    uint32_t extractors;   /* a bit for each that has a column in the batch */
    const double **values; /* for each of the batch's columns, once rf_intake_cells has run */
    GPtrArray *memory, *word_lists;
} rf_intake;

/* Fails on an unknown or repeated column, or a word in a numeric one. Borrows the batch. */
rf_intake *rf_intake_new(const rf_schema *schema, const rf_batch *batch, GError **error);
void rf_intake_free(rf_intake *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_intake, rf_intake_free)

/* The series with its numbers, if it has those, turned to words. Absent stays absent. */
rf_series rf_intake_words(rf_intake *self, const rf_series *series);

/* Fails if the series' new words would take the list past `most`, or one is too long. */
bool rf_intake_check_room(const rf_intake *self, const rf_series *words, const rf_names *list,
                          size_t most, size_t longest, GError **error);

/* Fails if the new values of a discrete column would take it past the limit. */
bool rf_intake_check_values(rf_intake *self, const rf_schema *schema, GError **error);

/* Fails unless the ids, if there are any, all differ. */
bool rf_intake_check_ids(const rf_intake *self, GError **error);

/* For each row, the number of its word in one of the ledger's lists, or NAN. A new word is recorded
 * if `records`, and else missing. NULL if the series is absent. */
const double *rf_intake_numbers(rf_intake *self, rf_ledger *ledger, const rf_series *words,
                                uint32_t list, bool records);

/* Fills `values`, treating new discrete values in that way. */
void rf_intake_cells(rf_intake *self, rf_ledger *ledger, bool records);

/* For each row, its label's class among the goal's, or NAN. Fails on any other class. */
const double *rf_intake_classes(rf_intake *self, const rf_schema *schema, GError **error);

/* Fails unless the detail, if it is there, holds only numbers from `least` to `most`. */
bool rf_intake_check_range(const rf_intake *self, rf_detail detail, double least, double most,
                           GError **error);
