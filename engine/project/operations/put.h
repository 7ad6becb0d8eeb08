/* A put while it is handled. Its steps are in put.c and the put_ files beside it. */
#pragma once

#include "engine/project/operations/intake.h"
#include "engine/project/operations/turn.h"

typedef struct {
    rf_ledger *ledger;
    const rf_batch *batch;
    rf_intake *intake;
    rf_modules *table;
    uint32_t feed;
    rf_row_changes changes;
    bool *is_first;        /* for each row, whether it is an extractor's first on its version */
    const double *classes; /* of local rows, once they have been checked */
    size_t added, changed, labelled, overruled;
} rf_put;

/* The notes, in words or numbers. A missing value or an absent note gives NAN. */
static inline double rf_note_at(const double *values, size_t row) {
    return values ? values[row] : NAN;
}

/* Records what the rows do to their modules, and fills in the changes' `modules`. */
void rf_put_rows(rf_put *self);

bool rf_put_check_roles(rf_put *self, GError **error);
void rf_put_roles(rf_put *self);

bool rf_put_check_labels(rf_put *self, GError **error);
void rf_put_labels(rf_put *self);
