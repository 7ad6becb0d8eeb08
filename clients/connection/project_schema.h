/* A project's schema, as its engine gives it. */
#pragma once

#include "clients/connection/connection.h"
#include "proto/schema.h"

/* Its `goal` is NULL while the project has only the default classes. */
rf_schema *rf_project_schema(rf_connection *connection, GError **error);

/* The same, but the default classes count as a goal, and have a name. */
rf_schema *rf_project_schema_with_goal(rf_connection *connection, GError **error);
