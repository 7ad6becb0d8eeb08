/* The folders in which local modules lie. */
#pragma once

#include "engine/project/ledger/ledger.h"

typedef struct rf_outline rf_outline;

/* Borrows the ledger, which must not change. */
rf_outline *rf_outline_new(const rf_ledger *ledger);
void rf_outline_free(rf_outline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_outline, rf_outline_free)

/* A slash, or a dot where ids are such as Java's. */
char rf_outline_separator(const rf_outline *self);

/* The module's folder, which is empty or ends with the separator. A file is the folder of its
 * functions. Valid until the next call. */
rf_text rf_outline_folder(rf_outline *self, uint32_t module);

/* Whether the module lies in this folder, at any depth. */
bool rf_outline_is_under(rf_outline *self, uint32_t module, rf_text folder);
