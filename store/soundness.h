/* Checks of the bookkeeping that LMDB trusts. Damage there shows in no checksum of ours: it would
 * bring back an older state in silence, or let a write land on live pages. */
#pragma once

/* Both return 0, MDB_CORRUPTED, or the errno of a file that cannot be opened. */

/* Enough for reading. */
int rf_soundness_of_headers(const char *path);

/* Enough for writing: every page of both trees is well formed, and no page has two uses. */
int rf_soundness_of_pages(const char *path);
