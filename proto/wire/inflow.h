/* Cuts off a TCP peer whose message never ends. ZeroMQ bounds a frame, but gathers any number of
 * them before it shows the first. So this asks the kernel how much each connection has brought in
 * since its last whole message. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rf_inflow rf_inflow;

rf_inflow *rf_inflow_new(uint64_t most_message_bytes);
void rf_inflow_free(rf_inflow *self);

/* A connection is named by its descriptor, which stays ZeroMQ's. */
void rf_inflow_add(rf_inflow *self, int connection);
void rf_inflow_remove(rf_inflow *self, int connection);
void rf_inflow_note_message(rf_inflow *self, int connection);

/* Call it often. `drained` says that no whole message is waiting to be received. */
void rf_inflow_enforce(rf_inflow *self, bool drained);
