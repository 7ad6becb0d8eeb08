#include "proto/wire/inflow.h"

#include <glib.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

enum { ROUND_US = 20000 };

typedef struct {
    int connection;
    bool heard;             /* whether a message has been received in this round */
    uint64_t bytes;         /* that had come in when this round began */
    uint64_t settled_bytes; /* that had come in by the end of its latest round with a message */
} peer;

struct rf_inflow {
    uint64_t most_message_bytes;
    GHashTable *peers; /* by connection */
    size_t messages;   /* in this round */
    gint64 round_start_us;
};

rf_inflow *rf_inflow_new(uint64_t most_message_bytes) {
    rf_inflow *self = g_new0(rf_inflow, 1);
    self->most_message_bytes = most_message_bytes;
    self->peers = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    return self;
}

void rf_inflow_free(rf_inflow *self) {
    if (!self)
        return;
    g_hash_table_unref(self->peers);
    g_free(self);
}

void rf_inflow_add(rf_inflow *self, int connection) {
    peer *added = g_new(peer, 1);
    /* Its first messages may have been received before the news of it. */
    *added = (peer){connection, .heard = true};
    g_hash_table_replace(self->peers, &added->connection, added);
}

void rf_inflow_remove(rf_inflow *self, int connection) {
    g_hash_table_remove(self->peers, &connection);
}

void rf_inflow_note_message(rf_inflow *self, int connection) {
    peer *sender = g_hash_table_lookup(self->peers, &connection);
    if (sender)
        sender->heard = true;
    self->messages++;
}

static void end_round(G_GNUC_UNUSED void *connection, void *value, void *data) {
    const rf_inflow *self = data;
    peer *sender = value;
    if (!sender->heard && sender->bytes > sender->settled_bytes + self->most_message_bytes)
        shutdown(sender->connection, SHUT_RDWR);
    struct tcp_info counts = {0};
    getsockopt(sender->connection, IPPROTO_TCP, TCP_INFO, &counts, &(socklen_t){sizeof counts});
    sender->bytes = counts.tcpi_bytes_received;
    if (sender->heard)
        sender->settled_bytes = sender->bytes;
    sender->heard = false;
}

/* ZeroMQ takes its peers in turn, so within a round each that has a whole message is heard. */
void rf_inflow_enforce(rf_inflow *self, bool drained) {
    gint64 now = g_get_monotonic_time();
    if (now - self->round_start_us < ROUND_US ||
        (!drained && self->messages <= g_hash_table_size(self->peers)))
        return;
    g_hash_table_foreach(self->peers, end_round, self);
    self->messages = 0;
    self->round_start_us = now;
}
