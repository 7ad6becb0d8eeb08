/* Finds current modules by their digests, each at most once. */
#pragma once

#include "engine/project/ledger/modules.h"

typedef struct rf_digest_index rf_digest_index;

/* Borrows the table. Say which digests are wanted, fill it, and then take modules. */
rf_digest_index *rf_digest_index_new(const rf_modules *table);
void rf_digest_index_free(rf_digest_index *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_digest_index, rf_digest_index_free)

void rf_digest_index_want(rf_digest_index *self, uint64_t digest);

/* Adds those of these modules, or for NULL of all, that are current and have a wanted digest. */
void rf_digest_index_fill(rf_digest_index *self, const uint32_t *modules, size_t count);

/* Keeps a module from being taken. RF_NONE is ignored. */
void rf_digest_index_exclude(rf_digest_index *self, uint32_t module);

/* Takes a module with this digest, or gives RF_NONE. With `stamped_after` above 0, it must have a
 * later stamp and no label. Among equals it prefers the one whose id ends most like this one, as a
 * move keeps the ends of ids. */
uint32_t rf_digest_index_take(rf_digest_index *self, uint64_t digest, rf_text id,
                              uint32_t stamped_after);

/* The module that a label from elsewhere speaks of: the current one with that id unless its content
 * is known to differ, or if there is none, one that is taken for its digest. Else RF_NONE. */
uint32_t rf_digest_index_find(rf_digest_index *self, rf_text id, uint64_t digest);
