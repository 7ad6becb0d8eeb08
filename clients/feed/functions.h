/* The functions that a project holds, by file, so that each can be given its file's measures. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/connection/remote/batch_builder.h"

typedef struct rf_functions rf_functions;

/* What the modules of a role are: "function", "file", or NULL if they have no paths. It is judged
 * by the first, or in a `scanned` project, which has files among its functions, by many. */
bool rf_project_unit(rf_connection *connection, const char *role, bool scanned, const char **unit,
                     GError **error);

rf_functions *rf_functions_new(rf_connection *connection, const char *role, GError **error);
void rf_functions_free(rf_functions *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_functions, rf_functions_free)

/* How many of the paths have a module. */
size_t rf_functions_count_files(const rf_functions *self, const rf_names *paths);

/* Adds to the builder one row for each module of the file in `row`. */
void rf_functions_spread(const rf_functions *self, const rf_batch *files, size_t row,
                         rf_batch_builder *builder);
