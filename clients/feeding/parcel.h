/* Rows gathered from many blocks into one put, since each put costs a commit. */
#pragma once

#include "clients/connection/feeder.h"

typedef struct rf_parcel rf_parcel;

/* Borrows the feeder. All batches must have the same columns. */
rf_parcel *rf_parcel_new(rf_feeder *feeder, size_t column_count);
void rf_parcel_free(rf_parcel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_parcel, rf_parcel_free)

/* Copies the rows, and sends the parcel once it is full. The words of columns and labels are
 * borrowed until then. */
bool rf_parcel_add(rf_parcel *self, const rf_batch *rows, GError **error);

/* Sends the rest, and waits until all is durable. */
bool rf_parcel_finish(rf_parcel *self, GError **error);
