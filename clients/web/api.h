/* What the page may ask: a few of the protocol's operations, and its labelers' desks. */
#pragma once

#include "clients/cards/card.h"

typedef struct rf_api rf_api;

/* Borrows both. Visitors' names are made from the call's labeler, and with a key they are just
 * that. */
rf_api *rf_api_new(rf_cards *cards, const rf_call *call);

/* Gives back the leases of the page's labelers. */
void rf_api_free(rf_api *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_api, rf_api_free)

/* The reply to a map of fields, which it may change, as JSON text that the caller frees. Any
 * thread may call it. */
char *rf_api_call(rf_api *self, const char *name, json_t *fields, GError **error);
