#include "engine/project/server/waiting.h"

enum { MOST_REQUESTS = 1024, MOST_BYTES = 32 << 20 };

struct rf_waiting {
    GQueue deliveries;
    GHashTable *senders; /* a set of routing ids */
    size_t bytes;
};

rf_waiting *rf_waiting_new(void) {
    rf_waiting *self = g_new0(rf_waiting, 1);
    self->senders =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return self;
}

void rf_waiting_free(rf_waiting *self) {
    if (!self)
        return;
    g_queue_clear_full(&self->deliveries, (GDestroyNotify)rf_delivery_free);
    g_hash_table_unref(self->senders);
    g_free(self);
}

void rf_waiting_add(rf_waiting *self, rf_delivery *delivery) {
    g_queue_push_tail(&self->deliveries, delivery);
    g_hash_table_add(self->senders, g_bytes_ref(delivery->envelope->pdata[0]));
    self->bytes += zmq_msg_size(&delivery->body);
}

bool rf_waiting_has_sender(const rf_waiting *self, const rf_delivery *delivery) {
    return delivery->envelope->len > 0 &&
           g_hash_table_contains(self->senders, delivery->envelope->pdata[0]);
}

bool rf_waiting_is_full(const rf_waiting *self) {
    return self->deliveries.length >= MOST_REQUESTS || self->bytes >= MOST_BYTES;
}

const rf_delivery *rf_waiting_first(const rf_waiting *self) {
    return self->deliveries.head ? self->deliveries.head->data : NULL;
}

rf_delivery *rf_waiting_take(rf_waiting *self) {
    return g_queue_pop_head(&self->deliveries);
}
