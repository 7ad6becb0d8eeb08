/* Checks of the bookkeeping that LMDB trusts. Damage there would not show in any checksum of ours:
 * it would bring back an older state in silence, or let a write land on live pages. */
#pragma once

#include <lmdb.h>

/* Both return 0, MDB_CORRUPTED, or the code of a failed read. */
int rf_soundness_of_headers(const char *path);
int rf_soundness_of_free_list(MDB_txn *reading);
