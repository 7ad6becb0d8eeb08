/* Offers a served project's metrics over HTTP, on loopback. It is a client of the project's own
 * socket, on a thread of its own, so that a slow scraper never holds up the engine. */
#pragma once

#include <stdint.h>

#include "proto/error.h"

typedef struct rf_metrics_server rf_metrics_server;

/* Port 0 is any free one. */
rf_metrics_server *rf_metrics_server_new(const char *directory, uint16_t port, GError **error);
void rf_metrics_server_free(rf_metrics_server *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_metrics_server, rf_metrics_server_free)

/* The URL, which the caller frees. */
char *rf_metrics_server_address(const rf_metrics_server *self);
