/* What a compaction keeps of a ledger, and the numbers that those things then have. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* Each map gives an item's new number, or RF_NONE if it goes. */
typedef struct {
    uint32_t *modules, *versions, *frozen;
} rf_table_keeping;

typedef struct {
    rf_table_keeping tables[2]; /* by `is_reference` */
    uint32_t *labels, *paths, *reasons;
} rf_keeping;

rf_keeping *rf_keeping_new(const rf_ledger *ledger);
void rf_keeping_free(rf_keeping *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_keeping, rf_keeping_free)
