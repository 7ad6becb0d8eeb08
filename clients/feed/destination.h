/* What a feed has to know of the project that it goes to. */
#pragma once

#include "clients/connection/connection.h"
#include "proto/schema.h"

typedef struct {
    rf_connection *connection; /* NULL if there is no project yet, and then so is the schema */
    rf_schema *schema;
    const char *role;
    bool has_modules; /* of that role */
    bool is_scanned;  /* its modules come from `scan`, and the role is theirs */
    rf_names *ids;    /* NULL until they are asked for */
} rf_destination;

/* Makes no project, as that waits until the input has proved good. */
bool rf_destination_find(rf_destination *self, const rf_address *address, const char *role,
                         GError **error);
void rf_destination_clear(rf_destination *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_destination, rf_destination_clear)

/* The ids of the project's modules, or of its reference rows, which it keeps in `ids`. */
const rf_names *rf_destination_ids(rf_destination *self, GError **error);

/* A list of the caller's own: with an extractor, only the ids of the role that it reported on. */
rf_names *rf_destination_ids_of(const rf_destination *self, const char *extractor, GError **error);
