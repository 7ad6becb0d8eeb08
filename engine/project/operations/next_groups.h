/* Rolls the modules of a `next` up to their files or folders. */
#pragma once

#include "engine/project/operations/listing.h"

typedef enum { RF_PER_MODULE, RF_PER_FILE, RF_PER_FOLDER, RF_PER_COUNT } rf_per;

typedef struct {
    rf_order order;
    rf_per per;
    size_t most;
    double budget; /* infinite if there is none */
} rf_wish;

/* The `modules` of a reply, as files or folders, of the assessed local versions. Sets `matched` to
 * how many there were to choose from. */
json_t *rf_list_groups(const rf_ledger *ledger, const rf_assessment *all, rf_reasons *reasons,
                       const rf_wish *wish, size_t *matched);
