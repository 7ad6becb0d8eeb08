/* A folder's numbered records, and one snapshot beside them. Records are appended, or all replaced
 * by one more.
 *
 * The caller sees to it that no two calls on a folder run at once, in any process. A failure is in
 * the domain RF_DAMAGE or G_FILE_ERROR. docs/store.md describes the files. */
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

/* What a store knows of the records that it has dropped. This is also its stored form. */
typedef struct {
    rf_store_mark start;    /* before its first record */
    rf_store_mark snapshot; /* at which the snapshot of that time was taken */
} rf_store_beginning;

typedef struct {
    uint32_t format;
    rf_store_beginning beginning;
    rf_store_mark end; /* after the last record */
} rf_store_bounds;

/* Borrows a record, which is not aligned, for the time of the call. */
typedef bool (*rf_record_visitor)(void *data, const void *record, size_t length, GError **error);

/* Touches no file. */
rf_store *rf_store_new(const char *folder);
void rf_store_free(rf_store *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_store, rf_store_free)

bool rf_store_exists(const rf_store *self);

/* Makes an empty store, whole or not at all, in place of any. `beginning` is NULL but for a copy.
 */
bool rf_store_create(rf_store *self, const rf_store_beginning *beginning, GError **error);

/* A store of a later format fails, here as everywhere. */
bool rf_store_find_bounds(rf_store *self, rf_store_bounds *bounds, GError **error);

/* Verifies what LMDB needs only for writing, and which reading therefore does not show. */
bool rf_store_audit(rf_store *self, GError **error);

/* Verifies and visits the records after `mark`, which it moves on, until there are no more or
 * `enough_bytes` have been visited. A mark from another history is damage. One of all zeros
 * is the start, and one among the dropped records fails with G_FILE_ERROR_AGAIN. */
bool rf_store_read(rf_store *self, rf_store_mark *mark, size_t enough_bytes,
                   rf_record_visitor visit, void *data, GError **error);

/* Makes all the records (GBytes) durable, or none. `end` must be the end, and is moved on. */
bool rf_store_append(rf_store *self, rf_store_mark *end, const GPtrArray *records, GError **error);

/* Appends a record and drops all the others, whole or not at all. The snapshot stays good. */
bool rf_store_compact(rf_store *self, rf_store_mark *end, GBytes *record, GError **error);

/* Replaces the snapshot by one that was taken at `mark`. */
bool rf_store_save_snapshot(rf_store *self, rf_store_mark mark, GBytes *snapshot, GError **error);

void rf_store_drop_snapshot(rf_store *self);

/* The snapshot, if it was taken after more than `after` records; `mark` is set to where. Otherwise
 * NULL, with an error if there is one that is damaged or belongs to other records. */
GBytes *rf_store_load_snapshot(rf_store *self, uint64_t after, rf_store_mark *mark, GError **error);
