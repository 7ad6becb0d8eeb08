/* A project's modules, visited a page at a time. */
#pragma once

#include "clients/connection/connection.h"

typedef bool rf_page_visitor(const json_t *page, void *context, GError **error);

/* Takes `request`, a `rows` request, and gives each page of the answer to `visit`. */
bool rf_visit_rows(rf_connection *connection, json_t *request, rf_page_visitor *visit,
                   void *context, GError **error);

/* A page's entry for one row, in the list under `key`. */
static inline json_t *rf_page_entry(const json_t *page, const char *key, size_t row) {
    return json_array_get(rf_field_at(page, key), row);
}
