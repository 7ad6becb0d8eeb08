/* Brings a project into line with an inspection. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/scan/inspection.h"

/* Puts the files and the lessons, and removes those of earlier scans that are no more. Returns how
 * many files were `added`, `changed` and `removed`. It refuses, changing nothing, a project that
 * holds another repository. */
json_t *rf_inspection_publish(const rf_inspection *inspection, const rf_repository *repository,
                              rf_connection *connection, GError **error);
