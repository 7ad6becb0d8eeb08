/* Brings the rows of a file into a project. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/formats/source.h"

typedef struct {
    const char *feed;
    const char *role;
    bool replaces; /* then remove what the source's extractors reported before, and it lacks */
} rf_delivery;

/* Reads the source to its end and sends nothing, so that a fault in it leaves nothing half done. */
bool rf_delivery_check(rf_source *source, GError **error);

/* Defines the checked source's columns and sends its rows. Returns the feeder's totals, and the
 * count `removed`. An error says how much was stored. */
json_t *rf_delivery_send(const rf_delivery *self, rf_source *source, rf_connection *connection,
                         GError **error);
