/* One message that a port has received, and the way back for its reply. */
#pragma once

#include "engine/project/server/backlog.h"
#include "engine/project/server/ports.h"
#include "engine/project/server/project.h"

typedef struct {
    const rf_port *port;
    GPtrArray *envelope; /* of GBytes: the sender's routing id, and all up to the empty frame */
    zmq_msg_t body;
    rf_access role; /* the sender's */
    rf_exchange exchange;
    gint64 received_at_us;
} rf_delivery;

/* NULL if nothing is waiting. What its frames, its key or its sender's backlog rule out is already
 * refused. */
rf_delivery *rf_delivery_receive(const rf_port *port, const rf_keyring *keyring,
                                 const rf_backlog *backlog);

/* For one that has waited: refuses it if its key or its sender's backlog now rules it out. */
void rf_delivery_check_again(rf_delivery *self, const rf_keyring *keyring,
                             const rf_backlog *backlog);
void rf_delivery_free(rf_delivery *self);

/* Never waits: the reply to a client that has gone, or takes no more, is dropped. */
void rf_delivery_reply(const rf_delivery *self, rf_backlog *backlog);
