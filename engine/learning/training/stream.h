/* Gives trainers a table's rows in order, just as a new project would that was fed them, but keeps
 * none of them beyond a sample. */
#pragma once

#include "engine/learning/training/lineup.h"

typedef struct rf_stream rf_stream;

/* Borrows the schema. */
rf_stream *rf_stream_new(const rf_schema *schema, const rf_lineup *lineup, size_t era_rows,
                         GError **error);
void rf_stream_free(rf_stream *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_stream, rf_stream_free)

/* Takes at most RF_BLOCK_ROWS rows, and that many the first time unless there are no more. A class
 * may be RF_NO_CLASS here. `marks` say which rows are fair; NULL means all. */
void rf_stream_add(rf_stream *self, const rf_examples *rows);

/* Closes the last era, if it is open, and returns the fields of a `report` reply. */
json_t *rf_stream_finish(rf_stream *self);
