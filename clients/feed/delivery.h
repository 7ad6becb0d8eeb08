/* Sends a source's rows, while another thread reads the next ones. */
#pragma once

#include "clients/connection/remote/feeder.h"
#include "clients/feed/functions.h"
#include "clients/formats/source.h"

typedef struct {
    rf_source *source;
    size_t rows;              /* in all, for the progress */
    rf_functions *functions;  /* if each row is a file's, and goes to all its modules */
    const rf_names *only_ids; /* or NULL for all */
    bool only_labelled;
    bool without_measures;
} rf_delivery;

/* Returns when all is durable. */
bool rf_deliver(const rf_delivery *delivery, rf_feeder *feeder, GError **error);
