/* Rows as the core passes them around: a block of columns. */
#pragma once

#include <math.h>

#include "proto/schema.h"

/* The number of rows that callers aim for in one block. Callees accept any number. */
enum { RF_BLOCK_ROWS = 1024 };

/* A borrowed view with one column for each of the schema's. A cell is finite, or NAN for missing.
 * A discrete cell is the number of its value. */
typedef struct {
    const double *cells;
    size_t stride; /* from one column to the next */
    size_t rows;
} rf_block;

static inline const double *rf_block_column(const rf_block *self, size_t column) {
    return self->cells + column * self->stride;
}

static inline bool rf_block_has_cell(const rf_block *self, size_t column) {
    for (size_t r = 0; r < self->rows; r++)
        if (!isnan(rf_block_column(self, column)[r]))
            return true;
    return false;
}

static inline rf_block rf_block_slice(const rf_block *self, size_t first, size_t rows) {
    return (rf_block){self->cells + first, self->stride, rows};
}

/* What is known of an example besides its class, as bits. */
typedef enum {
    RF_MARK_FAIR = 1,       /* no strategy chose it */
    RF_MARK_REFERENCE = 2,  /* it is from another system, or from this one's past */
    RF_MARK_CLOSES_ERA = 4, /* it is the last of its era */
    RF_MARK_REPEATED = 8,   /* its label was given before, on other measures: it is no evidence */
    RF_MARK_AUDIT = 16, /* it is fair, and was drawn at random, not sent in an order of its own */
} rf_mark;

static inline bool rf_is_fair(uint8_t marks) {
    return (marks & (RF_MARK_FAIR | RF_MARK_REFERENCE | RF_MARK_REPEATED)) == RF_MARK_FAIR;
}

/* Labelled rows; a borrowed view. */
typedef struct {
    rf_block block;
    const rf_class *classes; /* never RF_NO_CLASS */
    const double *weights;   /* finite and not negative; NULL means all 1 */
    const uint8_t *marks;    /* NULL means none */
    const double *counts;    /* of defects in an outcome, 0 for a clean row; NULL for labels */
    double periods;          /* the counts are of this many of the project's periods; 0 means 1 */
} rf_examples;

static inline rf_examples rf_examples_slice(const rf_examples *self, size_t first, size_t rows) {
    return (rf_examples){
        rf_block_slice(&self->block, first, rows),    self->classes + first,
        self->weights ? self->weights + first : NULL, self->marks ? self->marks + first : NULL,
        self->counts ? self->counts + first : NULL,   self->periods};
}
