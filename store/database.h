/* Transactions on one LMDB file, which may be damaged, grow, or be replaced between them.
 * The caller sees to it that no two transactions on a file run at once, in any process. */
#pragma once

#include <glib.h>
#include <lmdb.h>
#include <stdbool.h>

/* The domain of the error that tells of damage. Other failures are in G_FILE_ERROR. */
#define RF_DAMAGE (g_quark_from_static_string("riffle-damage"))

typedef struct rf_database rf_database;

typedef struct {
    MDB_txn *handle;
    MDB_dbi table;
} rf_transaction;

/* Returns 0, or an LMDB code. It runs under store/guard.h, and may be run again. */
typedef int (*rf_work)(const rf_transaction *transaction, void *data);

/* The file is opened at the first transaction. Reading needs no right to write it. */
rf_database *rf_database_new(const char *path);
void rf_database_free(rf_database *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_database, rf_database_free)

bool rf_database_read(rf_database *self, rf_work work, void *data, GError **error);

/* Commits and syncs what `work` puts, which is about `bytes`. */
bool rf_database_write(rf_database *self, size_t bytes, rf_work work, void *data, GError **error);

/* Verifies what LMDB needs only for writing, as is done before the first write. */
bool rf_database_audit(rf_database *self, GError **error);

/* Makes a file that holds what `work` puts, and only then gives it its name, in place of any. */
bool rf_database_create(const char *path, size_t bytes, rf_work work, void *data, GError **error);

/* Makes the names in a file's folder durable. */
bool rf_sync_folder_of(const char *path, GError **error);

/* A file that root makes in a project must still be of use to the project's owner. */
bool rf_give_to_folder_owner(const char *path, GError **error);
