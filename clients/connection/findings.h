/* What people have found in a project. */
#pragma once

#include "clients/connection/connection.h"

/* The reply to `findings`, with those of all its pages. */
json_t *rf_all_findings(rf_connection *connection, GError **error);

/* Whether the code is still there, and no fix has touched it since. */
static inline bool rf_finding_is_open(const json_t *finding) {
    return g_strv_contains((const char *[]){"open", "changed", NULL},
                           rf_string_at(finding, "state"));
}
