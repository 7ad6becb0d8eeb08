/* Requests to a server, many in flight, sent again if the connection breaks, and waited for only so
 * long. It needs neither the engine nor the store. For one thread at a time. */
#pragma once

#include "proto/request.h"

typedef struct rf_channel rf_channel;

/* A request on its way. */
typedef struct {
    GBytes *frame;
    json_t *reply; /* ok or not; NULL until it has come */
    json_int_t tag;
    unsigned times_sent;
    bool unrepeatable;
} rf_ticket;

/* What answers in the server's place while there is none. */
typedef struct {
    void *data;
    bool (*is_needed)(void *data);
    /* Gives the first tickets their replies, and returns how many, or 0 on failure. */
    size_t (*answer)(void *data, const GPtrArray *tickets, GError **error);
} rf_stand_in;

/* `key_file` and `stand_in` may be NULL. It connects when there is first something to send. */
rf_channel *rf_channel_new(const char *endpoint, const char *key_file, const rf_stand_in *stand_in,
                           GError **error);
void rf_channel_free(rf_channel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_channel, rf_channel_free)

/* The longest wait for a reply. It is 60 s unless the environment's RIFFLE_WAIT gives other
 * seconds; a server that cannot even be reached is given up on after at most 5 s. */
void rf_channel_set_wait(rf_channel *self, double seconds);

/* Takes `request`, a map with an "op"; `batch` may be NULL. Returns an ok reply. A refusal is an
 * error with its code, and so is a wait that ends with no reply (RF_ERROR_AWAY). */
json_t *rf_channel_call(rf_channel *self, json_t *request, const rf_batch *batch, GError **error);

/* The same in steps, for many requests in flight. They are handled in the order of their posting.
 * Every ticket is discarded in the end, whether or not it has its reply. */
rf_ticket *rf_channel_post(rf_channel *self, json_t *request, const rf_batch *batch,
                           GError **error);
bool rf_channel_await(rf_channel *self, rf_ticket *ticket, GError **error);
void rf_channel_discard(rf_channel *self, rf_ticket *ticket);

/* The array of events whose numbers follow `after`, with no gap. If there are none it waits up to
 * `wait_ms` for some, or until a signal comes, and may return an empty array. */
json_t *rf_channel_events(rf_channel *self, uint64_t after, int wait_ms, GError **error);
