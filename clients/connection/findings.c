#include "clients/connection/findings.h"

json_t *rf_all_findings(rf_connection *connection, GError **error) {
    g_autoptr(json_t) all = json_pack("{sb s[]}", "ok", true, "findings");
    json_t *findings = rf_field_at(all, "findings");
    while (true) {
        const json_t *last = json_array_get(findings, json_array_size(findings) - 1);
        json_t *request =
            json_pack("{ss sO*}", "op", "findings", "before", rf_field_at(last, "number"));
        g_autoptr(json_t) page = rf_connection_call(connection, request, NULL, error);
        if (!page)
            return NULL;
        const json_t *more = rf_field_at(page, "findings");
        json_array_extend(findings, (json_t *)more);
        json_object_update_missing(all, page);
        if (!json_array_size(more) ||
            (long long)json_array_size(findings) >= rf_integer_at(page, "total"))
            return g_steal_pointer(&all);
    }
}
