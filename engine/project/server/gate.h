/* The ZAP handler, without which a CURVE server admits everyone. It has a thread of its own, so
 * that handshakes go on while the server is busy. An admitted peer's User-Id is its public key. */
#pragma once

#include "proto/error.h"

/* The domains of sockets: any role may send requests, but not every role may hear or publish. */
#define RF_DOMAIN_REQUESTS "requests"
#define RF_DOMAIN_EVENTS "events"
#define RF_DOMAIN_PUTS "puts"

/* Start it before any socket that needs it. It ends when the context is terminated; then join it.
 */
GThread *rf_gate_start(void *context, const char *directory, GError **error);
