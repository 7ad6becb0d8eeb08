/* Rows gathered from many blocks into one put, since each put costs a commit. */
#pragma once

#include "clients/connection/feeder.h"

typedef struct rf_put_buffer rf_put_buffer;

/* Borrows the feeder. All batches must have the same columns. */
rf_put_buffer *rf_put_buffer_new(rf_feeder *feeder, size_t column_count);
void rf_put_buffer_free(rf_put_buffer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_put_buffer, rf_put_buffer_free)

/* Copies the rows, and sends the buffer once it is full. The words of columns and labels are
 * borrowed until then. */
bool rf_put_buffer_add(rf_put_buffer *self, const rf_batch *rows, GError **error);

/* Sends the rest, and waits until all is durable. */
bool rf_put_buffer_finish(rf_put_buffer *self, GError **error);
