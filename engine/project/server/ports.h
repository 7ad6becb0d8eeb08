/* A server's sockets, and the keys that guard those which need them. */
#pragma once

#include "engine/project/server/keyring.h"
#include "proto/wire/socket.h"

/* Each list ends with NULL, or is NULL. The directory's own two sockets are always added. */
typedef struct {
    char **bind, **publish, **subscribe;
    rf_reach least_keyed; /* those of the lists that reach so far, or further, take keys */
} rf_endpoints;

typedef struct {
    rf_socket *socket;
    int type; /* ROUTER, PUB or SUB */
    bool keyed;
    gint64 broken_since_us; /* when it lost its connection, or 0; only a SUB heeds this */
} rf_port;

typedef struct {
    GArray *all; /* of rf_port */
    void *context;
    rf_keyring *keyring; /* NULL if no port is keyed */
    rf_key own_key;
    GThread *gate;
    unsigned revocations_heeded;
} rf_ports;

rf_ports *rf_ports_new(const char *directory, const rf_endpoints *endpoints, GError **error);
void rf_ports_free(rf_ports *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_ports, rf_ports_free)

/* Waits until there is something to receive. False if `stop_fd` is readable. */
bool rf_ports_wait(rf_ports *self, int stop_fd, int wait_ms, bool *readable);

/* Follows the keys file, drops the monitors if a key was revoked, cuts off endless messages, and
 * reconnects to publishers. Call it before receiving or publishing. */
bool rf_ports_maintain(rf_ports *self, GError **error);

/* Has the sockets notice peers that have just come, spoken or left. A busy one seldom does.
 * Returns whether there is something to receive. */
bool rf_ports_take_stock(rf_ports *self);

/* Takes the array of events, or NULL. */
void rf_ports_publish(rf_ports *self, json_t *events);

/* {bind, publish, subscribe}: each an array of {endpoint, keys}. */
json_t *rf_ports_describe(const rf_ports *self);
