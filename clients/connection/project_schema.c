#include "clients/connection/project_schema.h"

rf_schema *rf_project_schema(rf_connection *connection, GError **error) {
    g_autoptr(json_t) reply =
        rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error);
    if (!reply)
        return NULL;
    g_autoptr(rf_schema) schema = rf_schema_new();
    if (!rf_schema_define(schema, reply, error))
        return NULL;
    if (!json_is_true(json_object_get(reply, "goal_given")))
        g_clear_pointer(&schema->goal, g_free);
    return g_steal_pointer(&schema);
}
