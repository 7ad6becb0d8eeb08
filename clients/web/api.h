/* What the page may ask: a few of the protocol's operations, and its labelers' desks. */
#pragma once

#include "clients/connection/connection.h"

typedef struct rf_api rf_api;

/* Borrows the connection. `labeler` is the name that is offered to the first visitor. */
rf_api *rf_api_new(rf_connection *connection, const char *labeler);

/* Gives back the leases of the page's labelers. */
void rf_api_free(rf_api *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_api, rf_api_free)

/* The reply to a map of fields, which it may change, as JSON text that the caller frees. Any
 * thread may call it. */
char *rf_api_call(rf_api *self, const char *name, json_t *fields, GError **error);
