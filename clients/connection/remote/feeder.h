/* Sends rows as numbered puts, many in flight, until each is acknowledged. */
#pragma once

#include "clients/connection/remote/batch_builder.h"
#include "clients/connection/remote/channel.h"

typedef struct rf_feeder rf_feeder;

/* Borrows the channel. Numbers go on from the feed's last; if another sender is using the name,
 * the feeder moves to a name of its own. `role` is "bulk", "test" or "reference". */
rf_feeder *rf_feeder_on(rf_channel *channel, const char *feed, const char *role, GError **error);
void rf_feeder_free(rf_feeder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_feeder, rf_feeder_free)

/* Adds a field to every later put. It takes the value. */
void rf_feeder_set_field(rf_feeder *self, const char *name, json_t *value);

/* Sends one put. The batch may be reused at once. A failure can be an earlier put's; the puts that
 * followed that one are dropped, and the feeder can be used again. */
bool rf_feeder_put(rf_feeder *self, const rf_batch *batch, GError **error);

/* Sends the builder's rows, if it has any, and empties it. */
bool rf_feeder_put_built(rf_feeder *self, rf_batch_builder *builder, GError **error);

/* Waits until all that was put is durable. */
bool rf_feeder_finish(rf_feeder *self, GError **error);

/* The counts in the acknowledgements so far, summed: `accepted`, `added` and the like. */
const json_t *rf_feeder_totals(const rf_feeder *self);
