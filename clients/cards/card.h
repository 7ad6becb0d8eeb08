/* All that a labeler is shown of one module, in a terminal or on the page. */
#pragma once

#include "clients/connection/connection.h"

/* The `module` reply for the `id` and `version` of `query`, with its `measures` in order of note,
 * and also: `classes` as from rf_class_keys, `target`, and `file` and `source` (see rf_excerpt) if
 * the file lies inside the project's repository, or else inside `nearby`, which may be NULL. */
json_t *rf_card(rf_connection *connection, const json_t *query, const char *nearby, GError **error);
