#include "clients/connection/project_schema.h"

static rf_schema *ask_schema(rf_connection *connection, bool names_default_goal, GError **error) {
    g_autoptr(json_t) reply =
        rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error);
    g_autoptr(rf_schema) schema = rf_schema_new();
    if (!reply || !rf_schema_define(schema, reply, error))
        return NULL;
    if (!names_default_goal && !json_is_true(rf_field_at(reply, "goal_given")))
        g_clear_pointer(&schema->goal, g_free);
    return g_steal_pointer(&schema);
}

rf_schema *rf_project_schema(rf_connection *connection, GError **error) {
    return ask_schema(connection, false, error);
}

rf_schema *rf_project_schema_with_goal(rf_connection *connection, GError **error) {
    return ask_schema(connection, true, error);
}
