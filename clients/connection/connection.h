/* A way to a project's engine: through its server if one runs, and else in this process. */
#pragma once

#include "proto/request.h"

typedef struct {
    const char *directory; /* used when there is no endpoint */
    const char *endpoint;  /* or NULL */
    const char *key_file;  /* for CURVE, or NULL */
    bool creates;          /* whether a directory that holds no project may become one */
} rf_address;

typedef struct rf_connection rf_connection;

/* Holds no lock between calls, and follows a server that starts or stops meanwhile. */
rf_connection *rf_connection_new(const rf_address *address, GError **error);
void rf_connection_free(rf_connection *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_connection, rf_connection_free)

/* Sets the longest wait for a server's reply. After it has run out, the connection still works. */
void rf_connection_set_patience(rf_connection *self, int wait_ms);

/* Takes `request`, a map with an "op"; `batch` may be NULL. Returns an ok reply. A refusal is an
 * error with its code, and so is a bounded wait that ends with no reply (RF_ERROR_AWAY). */
json_t *rf_connection_call(rf_connection *self, json_t *request, const rf_batch *batch,
                           GError **error);

/* The same, for a request whose reply says nothing that the caller needs. */
bool rf_connection_send(rf_connection *self, json_t *request, const rf_batch *batch,
                        GError **error);

/* The array of events whose numbers follow `after`, with no gap. If there are none it waits up to
 * `wait_ms` for some, or until a signal comes, and may return an empty array. */
json_t *rf_connection_events(rf_connection *self, uint64_t after, int wait_ms, GError **error);
