/* Serves the page and its API on loopback, from threads of its own. */
#pragma once

#include "clients/web/api.h"

typedef struct rf_site rf_site;

/* Borrows `api`. Port 0 is any free one. */
rf_site *rf_site_new(rf_api *api, uint16_t port, GError **error);
void rf_site_free(rf_site *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_site, rf_site_free)

/* The address to open, with its token. The caller frees it. */
char *rf_site_address(const rf_site *self);
