/* The functions that a project holds, by file, so that each can be given its file's measures. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/connection/remote/batch_builder.h"

typedef struct rf_functions rf_functions;

/* What the modules of a role are, judged by the first: "function", "file", or NULL if there are
 * none that have a path. */
bool rf_project_unit(rf_connection *connection, const char *role, const char **unit,
                     GError **error);

rf_functions *rf_functions_new(rf_connection *connection, const char *role, GError **error);
void rf_functions_free(rf_functions *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_functions, rf_functions_free)

/* Adds to the builder one row for each function of the file in `row`. */
void rf_functions_spread(rf_functions *self, const rf_batch *files, size_t row,
                         rf_batch_builder *builder);

/* The ids of the functions that were given a row, and the number of files that had none. */
const rf_names *rf_functions_reached(const rf_functions *self);
size_t rf_functions_files_unmatched(const rf_functions *self);
