/* Writes a project's rows as a table, a page at a time. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/formats/writing/table_writer.h"

typedef struct {
    rf_table_syntax syntax;
    bool whole;       /* or else only the measures, and then the goal */
    const char *role; /* or NULL */
    bool examples;
} rf_export_options;

/* `path` is as for rf_output_file_new. `rows` gets how many were written. */
bool rf_export(rf_connection *connection, const rf_export_options *options, const char *path,
               size_t *rows, GError **error);
