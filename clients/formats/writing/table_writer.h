/* Writes rows of text and numbers as CSV, ARFF or JSON Lines. */
#pragma once

#include "proto/document.h"
#include "proto/error.h"

typedef enum {
    RF_WRITES_NUMBERS,
    RF_WRITES_TEXT,
    RF_WRITES_NAMES, /* a few values that recur: discrete cells, or classes */
} rf_writes;

typedef struct rf_table_writer rf_table_writer;

rf_table_writer *rf_table_writer_new(const char *format, GError **error);
void rf_table_writer_free(rf_table_writer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_table_writer, rf_table_writer_free)

/* `names`, an array or NULL, are values that the column may have though no row does. */
void rf_table_writer_add_column(rf_table_writer *self, const char *name, rf_writes kind,
                                const json_t *names);

/* The next cell, row after row: a string, a number, or anything else for missing. */
void rf_table_writer_add_cell(rf_table_writer *self, const json_t *value);

/* The whole file, which the writer owns. Call it once, last. */
const GString *rf_table_writer_finish(rf_table_writer *self);
