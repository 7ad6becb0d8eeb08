/* Writes rows of text and numbers as CSV, ARFF or JSON Lines. */
#pragma once

#include "proto/document.h"
#include "proto/error.h"

typedef enum { RF_CSV, RF_ARFF, RF_JSON_LINES } rf_table_syntax;

typedef enum {
    RF_WRITES_NUMBERS,
    RF_WRITES_TEXT,
    RF_WRITES_NAMES, /* values that recur: discrete cells, or classes */
} rf_writes;

typedef struct rf_table_writer rf_table_writer;

rf_table_writer *rf_table_writer_new(rf_table_syntax syntax);
void rf_table_writer_free(rf_table_writer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_table_writer, rf_table_writer_free)

/* `names`, an array or NULL, are values that the column may have though no row does. */
void rf_table_writer_add_column(rf_table_writer *self, const char *name, rf_writes kind,
                                const json_t *names);

/* Appends a row. A cell is a string, a number, or anything else for missing. Only ARFF has a place
 * for the weight, and leaves out one that is 1 or NAN. */
void rf_table_writer_append_row(rf_table_writer *self, const json_t *const *cells, double weight,
                                GString *out);

/* Appends what comes before the rows. ARFF's header lists the names in the rows so far, so it is
 * made last. */
void rf_table_writer_append_header(const rf_table_writer *self, GString *out);
