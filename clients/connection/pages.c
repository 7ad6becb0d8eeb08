#include "clients/connection/pages.h"

bool rf_visit_rows(rf_connection *connection, json_t *request, rf_page_visitor *visit,
                   void *context, GError **error) {
    g_autoptr(json_t) taken = request;
    while (true) {
        g_autoptr(json_t) page = rf_connection_call(connection, json_copy(taken), NULL, error);
        if (!page || !visit(page, context, error))
            return false;
        json_t *after = rf_field_at(page, "after");
        if (!json_is_integer(after))
            return true;
        json_object_set(taken, "after", after);
    }
}
