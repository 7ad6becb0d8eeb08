/* A folder's numbered records, which are only ever appended, and one snapshot beside them.
 *
 * The caller sees to it that no two calls on a folder run at once, in any process. A failure is in
 * the domain RF_DAMAGE or G_FILE_ERROR. docs/operations.md describes the files. */
#pragma once

#include <stdint.h>

#include "store/database.h"

enum { RF_STORE_FORMAT = 2 };
#define RF_STORE_RECORDS_FILE "data.mdb"
#define RF_STORE_SNAPSHOT_FILE "snapshot.mdb"

typedef struct rf_store rf_store;

/* The point after so many records, all of which the checksum covers. The start is all zeros. */
typedef struct {
    uint64_t count, checksum;
} rf_store_mark;

/* Borrows a record, which is not aligned, for the time of the call. */
typedef bool (*rf_record_visitor)(void *data, const void *record, size_t length, GError **error);

/* Touches no file. */
rf_store *rf_store_new(const char *folder);
void rf_store_free(rf_store *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_store, rf_store_free)

bool rf_store_exists(const rf_store *self);

/* Makes an empty store, whole or not at all. */
bool rf_store_create(rf_store *self, GError **error);

/* Finds the place after the last record. A store of another format fails, here as everywhere. */
bool rf_store_end(rf_store *self, rf_store_mark *end, GError **error);

/* Verifies what LMDB needs only for writing, and which reading therefore does not show. */
bool rf_store_audit(rf_store *self, GError **error);

/* Verifies and visits the records after `place`, which it moves on, until there are no more or
 * `enough_bytes` have been visited. A place from another history is damage. */
bool rf_store_read(rf_store *self, rf_store_mark *place, size_t enough_bytes,
                   rf_record_visitor visit, void *data, GError **error);

/* Makes all the records (GBytes) durable, or none. `end` must be the end, and is moved on. */
bool rf_store_append(rf_store *self, rf_store_mark *end, const GPtrArray *records, GError **error);

/* Replaces the snapshot by one that was taken at `place`. */
bool rf_store_save_snapshot(rf_store *self, rf_store_mark place, GBytes *snapshot, GError **error);

void rf_store_drop_snapshot(rf_store *self);

/* The snapshot, if it was taken after more than `after` records; `place` is set to where. Otherwise
 * NULL, with an error if there is one that is damaged or belongs to other records. */
GBytes *rf_store_load_snapshot(rf_store *self, uint64_t after, rf_store_mark *place,
                               GError **error);
