/* The bytes of replies that each client has yet to take. ZeroMQ's own bound counts only messages.
 */
#pragma once

#include <glib.h>

typedef struct rf_backlog rf_backlog;

rf_backlog *rf_backlog_new(void);
void rf_backlog_free(rf_backlog *self);

size_t rf_backlog_bytes(const rf_backlog *self, GBytes *client);

/* A frame of the same bytes, which counts against the client until any thread frees it. */
GBytes *rf_backlog_charge(rf_backlog *self, GBytes *client, GBytes *frame);
