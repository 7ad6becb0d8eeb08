/* Gathers rows, one at a time or in blocks, into batches of a good size for one message. */
#pragma once

#include "proto/batch.h"

/* A series is a detail, by its rf_detail, or a column: RF_FIRST_COLUMN and its number. */
enum { RF_FIRST_COLUMN = RF_DETAIL_COUNT };

typedef struct rf_batch_builder rf_batch_builder;

/* Borrows the names of the columns. All else that it is given is copied. */
rf_batch_builder *rf_batch_builder_new(const rf_names *columns);
void rf_batch_builder_free(rf_batch_builder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_batch_builder, rf_batch_builder_free)

/* Adds a row whose cells are all missing. */
void rf_batch_builder_add_row(rf_batch_builder *self, rf_text id);

/* Sets a cell of the last row. NAN and NULL leave it missing. A series holds only one of the two
 * kinds, and a detail that no row has is left out of the batch. */
void rf_batch_builder_set_number(rf_batch_builder *self, size_t series, double value);
void rf_batch_builder_set_word(rf_batch_builder *self, size_t series, const char *word);

/* Adds the rows from `first` on until it is full, and returns how many. They have ids, and the
 * builder's columns, if it has any, in its order. */
size_t rf_batch_builder_add_rows(rf_batch_builder *self, const rf_batch *rows, size_t first);

/* Whether it is time to send the batch. More rows can be added all the same. */
bool rf_batch_builder_is_full(const rf_batch_builder *self);

/* The rows so far, valid until the next change. */
const rf_batch *rf_batch_builder_batch(rf_batch_builder *self);

void rf_batch_builder_empty(rf_batch_builder *self);
