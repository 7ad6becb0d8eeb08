/* The rows that a request carries, as columns. A batch borrows all that it points to. */
#pragma once

#include "proto/names.h"

/* One value a row, NAN where it is missing. */
typedef struct {
    const char *name;
    const double *values;  /* NULL if the series is absent */
    const rf_names *words; /* if not NULL, each value is the number of a word in this list */
    size_t first_word_row; /* set by the decoder, for messages: the first row that held a string */
} rf_series;

/* What a request may say of each row besides its measures. docs/protocol.md gives the meanings. */
typedef enum {
    RF_LABELS,
    RF_LABELERS,
    RF_LABELLED_AT,
    RF_FAIR,
    RF_WEIGHTS,
    RF_PATHS,
    RF_LINES,
    RF_DIGESTS,
    RF_VERSIONS,
    RF_ROLES,
    RF_COUNTS,
    RF_END_LINES,
    RF_LABEL_NOTES,
    RF_REASONS,
    RF_FIXED_AT,
    RF_DETAIL_COUNT
} rf_detail;

typedef struct {
    size_t rows;
    const rf_text *ids; /* or NULL */
    const rf_series *columns;
    size_t column_count;
    rf_series details[RF_DETAIL_COUNT]; /* these need no names */
} rf_batch;

enum { RF_NUMBER_WORD_BYTES = G_ASCII_DTOSTR_BUF_SIZE };

/* A number that stands where a word is wanted, such as the class 1. The text lies in `digits`. */
static inline rf_text rf_number_word(double number, char digits[RF_NUMBER_WORD_BYTES]) {
    return rf_text_of(g_ascii_formatd(digits, RF_NUMBER_WORD_BYTES, "%.15g", number + 0.0));
}
