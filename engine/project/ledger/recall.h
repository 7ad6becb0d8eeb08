/* Brings a ledger back from its records. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* Applies the next record. After a failure, free the ledger. */
bool rf_ledger_recall(rf_ledger *self, const void *record, size_t length, GError **error);
