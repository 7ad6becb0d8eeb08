/* A ZeroMQ socket on one endpoint, set up as riffle needs it. */
#pragma once

#include <zmq.h>

#include "proto/wire/endpoint.h"
#include "proto/wire/key.h"

/* For each client of a ROUTER. They are few, as each may be large. */
enum { RF_QUEUED_REQUESTS = 16 };

typedef struct rf_socket rf_socket;

typedef struct {
    int type; /* ROUTER and PUB bind; DEALER and SUB connect, and tell of their connection */
    const char *endpoint;
    const rf_key *key;  /* for CURVE, or NULL; borrowed, as is the domain */
    const char *domain; /* with the server's own key: what the ZAP handler is told */
} rf_socket_plan;

/* What has become of a socket's connection. */
typedef enum {
    RF_LINK_UNCHANGED,
    RF_LINK_UP,
    RF_LINK_DOWN,
    RF_LINK_DENIED,     /* the other side does not admit this key */
    RF_LINK_MISMATCHED, /* only one side uses keys, or the other is no server of riffle's */
} rf_link_change;

/* An ipc path may be of any length; it is bound for its owner alone, and
 * never in place of a file or a live socket. */
rf_socket *rf_socket_new(void *context, const rf_socket_plan *plan, GError **error);
void rf_socket_free(rf_socket *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_socket, rf_socket_free)

void *rf_socket_handle(const rf_socket *self);

/* With the port that was chosen, if the plan left that open. */
const char *rf_socket_endpoint(const rf_socket *self);

/* Drops all peers, who must then connect and be admitted anew. */
bool rf_socket_renew(rf_socket *self, GError **error);

/* The socket to poll for changes, or NULL for one that binds a file; and the next change. */
void *rf_socket_monitor(const rf_socket *self);
rf_link_change rf_socket_next_change(rf_socket *self);

/* Asking also has the socket catch up with what ZeroMQ's own thread has told it. */
bool rf_socket_has_input(const rf_socket *self);

/* A server notes each message that it receives. Every so often it takes all the changes, and then
 * cuts off the peers whose message has grown past any that could be valid. */
void rf_socket_note_message(rf_socket *self, const zmq_msg_t *last_frame);
void rf_socket_cut_endless_messages(rf_socket *self);

/* Sends a frame, without copying it and without waiting. */
bool rf_socket_send(rf_socket *self, GBytes *frame, int flags);
