/* The modules that a project still holds, though their extractor's latest input has them no more.
 */
#pragma once

#include "clients/connection/connection.h"

/* The ids of the current modules of a role that the extractor has reported on, but for those that
 * are `present`. `held` gets the number of them all. NULL stands for any extractor, or any role but
 * `reference`. */
rf_names *rf_find_stale_ids(rf_connection *connection, const char *role, const char *extractor,
                            const rf_names *present, size_t *held, GError **error);

bool rf_remove_ids(rf_connection *connection, const char *role, const rf_names *ids,
                   GError **error);
