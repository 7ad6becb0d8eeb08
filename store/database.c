#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/guard.h"
#include "store/soundness.h"

/* The map is only a little larger than the file, so that it fits under a cap on address space. */
enum { SPARE_MAP_BYTES = 16 << 20 };

struct rf_database {
    char *path;
    bool is_draft;        /* it is being created */
    MDB_env *environment; /* or NULL */
    ino_t inode;          /* of the file that is open */
    size_t file_bytes, map_bytes;
    bool read_only; /* as the file was when it was opened */
    bool audited;   /* since the file was last replaced, or failed */
};

typedef struct {
    rf_database *database;
    bool writes;
    size_t bytes;
    rf_work work;
    void *data;
    rf_transaction transaction;
} attempt;

rf_database *rf_database_new(const char *path) {
    rf_database *self = g_new0(rf_database, 1);
    self->path = g_strdup(path);
    return self;
}

void rf_database_free(rf_database *self) {
    if (!self)
        return;
    g_clear_pointer(&self->environment, mdb_env_close);
    g_free(self->path);
    g_free(self);
}

/* A map grows by opening the file anew, as a failed mdb_env_set_mapsize leaves none behind. */
static int open_with_room(rf_database *self, bool writes, size_t room_bytes) {
    struct stat file = {0};
    if (stat(self->path, &file) != 0 && !self->is_draft)
        return errno;
    size_t wanted = file.st_size + room_bytes;
    bool same_file = file.st_ino == self->inode && (size_t)file.st_size >= self->file_bytes;
    self->file_bytes = file.st_size;
    if (self->environment && same_file && wanted <= self->map_bytes && !(writes && self->read_only))
        return 0;
    g_clear_pointer(&self->environment, mdb_env_close);
    self->audited &= same_file;
    self->read_only = !writes && access(self->path, W_OK) != 0;
    self->inode = file.st_ino;
    self->map_bytes = (wanted / SPARE_MAP_BYTES + 2) * SPARE_MAP_BYTES;

    int code = self->is_draft ? 0 : rf_soundness_of_headers(self->path);
    if (code || (code = mdb_env_create(&self->environment)) ||
        (code = mdb_env_set_mapsize(self->environment, self->map_bytes)) ||
        (code = mdb_env_set_assert(self->environment, rf_guard_assertion)))
        return code;
    unsigned flags = MDB_NOSUBDIR | MDB_NOLOCK | (self->read_only ? MDB_RDONLY : 0);
    return mdb_env_open(self->environment, self->path, flags, 0600);
}

static int begin(attempt *self) {
    rf_transaction *transaction = &self->transaction;
    int code = mdb_txn_begin(self->database->environment, NULL, self->writes ? 0 : MDB_RDONLY,
                             &transaction->handle);
    return code ? code : mdb_dbi_open(transaction->handle, NULL, 0, &transaction->table);
}

/* A write copies pages by the sizes in their headers, and reuses those on the free list. If either
 * is damaged, it overruns the heap or overwrites records, and no checksum can tell beforehand. */
static int audit(rf_database *self) {
    int code = self->audited || self->is_draft ? 0 : rf_soundness_of_pages(self->path);
    self->audited = code == 0;
    return code;
}

static int try_transaction(void *data) {
    attempt *self = data;
    int code = open_with_room(self->database, self->writes, self->bytes);
    if (!code && self->writes)
        code = audit(self->database);
    if (code || (code = begin(self)) || (code = self->work(&self->transaction, self->data)) ||
        !self->writes)
        return code;
    code = mdb_txn_commit(self->transaction.handle);
    self->transaction.handle = NULL;
    return code;
}

static bool fail(const char *path, bool writes, int code, GError **error) {
    if (code < 0 && code != MDB_MAP_FULL)
        g_set_error(error, RF_DAMAGE, 0, "%s is damaged or truncated", path);
    else
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot %s %s: %s%s",
                    writes ? "write" : "read", path, mdb_strerror(code),
                    /* LMDB reports a short write so. */
                    writes && code == EIO ? " (is the disk full?)" : "");
    return false;
}

static bool transact(attempt *self, GError **error) {
    for (;;) {
        int code = rf_guard_run(try_transaction, self);
        g_clear_pointer(&self->transaction.handle, mdb_txn_abort);
        if (code == 0)
            return true;
        g_clear_pointer(&self->database->environment, mdb_env_close);
        self->database->audited &= code == MDB_MAP_FULL;
        if (code != MDB_MAP_FULL)
            return fail(self->database->path, self->writes, code, error);
        self->bytes = 2 * self->bytes + SPARE_MAP_BYTES;
    }
}

bool rf_database_read(rf_database *self, rf_work work, void *data, GError **error) {
    return transact(&(attempt){.database = self, .work = work, .data = data}, error);
}

bool rf_database_write(rf_database *self, size_t bytes, rf_work work, void *data, GError **error) {
    /* A write past the limit on file size should fail, not kill. */
    signal(SIGXFSZ, SIG_IGN);
    attempt writing = {self, .writes = true, .bytes = bytes, .work = work, .data = data};
    return transact(&writing, error);
}

bool rf_database_audit(rf_database *self, GError **error) {
    int code = rf_soundness_of_pages(self->path);
    return code == 0 || fail(self->path, false, code, error);
}

bool rf_sync_folder_of(const char *path, GError **error) {
    g_autofree char *name = g_path_get_dirname(path);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return fail(name, true, errno, error);
    bool synced = fsync(folder) == 0 || fail(name, true, errno, error);
    close(folder);
    return synced;
}

bool rf_give_to_folder_owner(const char *path, GError **error) {
    g_autofree char *name = g_path_get_dirname(path);
    struct stat folder;
    return geteuid() != 0 || (stat(name, &folder) == 0 && lchown(path, folder.st_uid, -1) == 0) ||
           fail(path, true, errno, error);
}

bool rf_database_create(const char *path, size_t bytes, rf_work work, void *data, GError **error) {
    g_autofree char *draft_path = g_strconcat(path, ".new", NULL);
    unlink(draft_path);
    g_autoptr(rf_database) draft = rf_database_new(draft_path);
    draft->is_draft = true;
    if (rf_database_write(draft, bytes, work, data, error) &&
        rf_give_to_folder_owner(draft_path, error) &&
        (rename(draft_path, path) == 0 || fail(path, true, errno, error)))
        return rf_sync_folder_of(path, error);
    unlink(draft_path);
    return false;
}
