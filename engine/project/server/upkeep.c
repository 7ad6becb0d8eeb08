#include "engine/project/server/upkeep.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "engine/project/engine.h"
#include "engine/project/server/directory.h"
#include "engine/project/server/project.h"
#include "store/store.h"

enum { SLICE_BYTES = 8 << 20 };

/* A pass over the records that a store held when it began. They never change, so each slice of
 * them can be read under a lock of its own, unless a compaction drops them meanwhile. */
typedef struct {
    const char *directory;
    rf_store *store;
    rf_lock *lock; /* if it is held throughout */
    rf_store_bounds bounds;
    rf_store_mark mark;
    uint64_t bytes;
    GPtrArray *slice;
    GBytes *snapshot; /* or NULL */
    rf_store_mark snapshot_mark;
    GError *snapshot_fault;
} pass;

static void pass_clear(pass *self) {
    rf_lock_free(self->lock);
    rf_store_free(self->store);
    g_ptr_array_unref(self->slice);
    g_bytes_unref(self->snapshot);
    g_clear_error(&self->snapshot_fault);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pass, pass_clear)

static pass pass_over(const char *directory) {
    return (pass){directory, rf_store_new(directory),
                  .slice = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
}

/* Runs the job. If a compaction overtakes it, it runs again, and writers wait for it. */
static bool run_pass(pass *self, bool (*job)(pass *, void *, GError **), void *data,
                     GError **error) {
    g_autoptr(GError) cause = NULL;
    if (job(self, data, &cause))
        return true;
    if (!g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_AGAIN)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    pass_clear(self);
    *self = pass_over(self->directory);
    return (self->lock = rf_directory_lock(self->directory, error)) && job(self, data, error);
}

static bool begin_pass(pass *self, bool audits, GError **error) {
    g_autoptr(rf_lock) lock = self->lock ? NULL : rf_directory_lock(self->directory, error);
    if (!(lock || self->lock) || !rf_store_find_bounds(self->store, &self->bounds, error) ||
        (audits && !rf_store_audit(self->store, error)))
        return false;
    self->mark = self->bounds.beginning.start;
    self->snapshot =
        rf_store_load_snapshot(self->store, 0, &self->snapshot_mark, &self->snapshot_fault);
    return true;
}

static bool collect(void *data, const void *record, size_t length, G_GNUC_UNUSED GError **error) {
    pass *self = data;
    g_ptr_array_add(self->slice, g_bytes_new(record, length));
    self->bytes += length;
    return true;
}

/* After a failure the slice holds the records that came before it. */
static bool next_slice(pass *self, GError **error) {
    uint64_t expected = self->mark.count;
    g_ptr_array_set_size(self->slice, 0);
    g_autoptr(rf_lock) lock = self->lock ? NULL : rf_directory_lock(self->directory, error);
    if (!(lock || self->lock) ||
        !rf_store_read(self->store, &self->mark, SLICE_BYTES, collect, self, error))
        return false;
    /* A read from the very start goes to wherever the records begin now. */
    if (self->mark.count == expected + self->slice->len)
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_AGAIN, "the store was compacted");
    return false;
}

static bool copy_store(pass *self, const char *draft, bool salvage, GError **error) {
    g_autoptr(rf_store) copy = rf_store_new(draft);
    rf_store_mark copied = self->mark;
    if (!rf_store_create(copy, &self->bounds.beginning, error))
        return false;
    for (bool sound = true; sound && copied.count < self->bounds.end.count;) {
        g_autoptr(GError) cause = NULL;
        sound = next_slice(self, &cause);
        if (!sound && !(salvage && cause->domain == RF_DAMAGE)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (!rf_store_append(copy, &copied, self->slice, error))
            return false;
    }
    self->mark = copied;
    return !self->snapshot || self->snapshot_mark.count > copied.count ||
           rf_store_save_snapshot(copy, self->snapshot_mark, self->snapshot, error);
}

static bool copy_keys(const char *directory, const char *draft, GError **error) {
    g_autofree char *from = g_build_filename(directory, RF_KEYS_FILE, NULL);
    g_autofree char *to = g_build_filename(draft, RF_KEYS_FILE, NULL);
    g_autofree char *content = NULL;
    gsize length;
    return !g_file_test(from, G_FILE_TEST_EXISTS) ||
           (g_file_get_contents(from, &content, &length, error) &&
            g_file_set_contents_full(to, content, length, G_FILE_SET_CONTENTS_DURABLE, 0600,
                                     error));
}

static void remove_draft(const char *draft) {
    g_autoptr(GDir) listing = g_dir_open(draft, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(draft, name, NULL);
        g_unlink(path);
    }
    g_rmdir(draft);
}

typedef struct {
    const char *destination;
    bool salvage;
} backup;

static bool back_up(pass *self, void *data, GError **error) {
    const char *destination = ((const backup *)data)->destination;
    bool salvage = ((const backup *)data)->salvage;
    g_autoptr(GDir) listing = g_dir_open(destination, 0, NULL);
    if (listing ? g_dir_read_name(listing) != NULL : g_file_test(destination, G_FILE_TEST_EXISTS))
        return rf_fail(error, RF_ERROR_CONFLICT, "%s exists, and is not an empty directory",
                       destination);
    if (!begin_pass(self, false, error))
        return false;
    g_autofree char *parent = g_path_get_dirname(destination);
    g_autofree char *draft = g_strconcat(destination, ".partial-XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp(draft))
        return rf_fail(error, RF_ERROR_STORAGE, "cannot make a directory in %s: %s", parent,
                       g_strerror(errno));
    if (rf_directory_require(draft, true, error) && copy_store(self, draft, salvage, error) &&
        copy_keys(self->directory, draft, error) &&
        (g_rename(draft, destination) == 0 ||
         rf_fail(error, RF_ERROR_STORAGE, "cannot make %s: %s", destination, g_strerror(errno))))
        return rf_sync_folder_of(destination, error);
    remove_draft(draft);
    return false;
}

static json_t *summary(const pass *self) {
    return json_pack("{sb si sI sI}", "ok", true, "format", (int)self->bounds.format, "records",
                     (json_int_t)(self->mark.count - self->bounds.beginning.start.count), "bytes",
                     (json_int_t)self->bytes);
}

json_t *rf_upkeep_backup(const char *directory, const char *destination, bool salvage,
                         GError **error) {
    g_auto(pass) source = pass_over(directory);
    g_autofree char *path = g_canonicalize_filename(destination, NULL);
    if (!run_pass(&source, back_up, &(backup){path, salvage}, error)) {
        rf_project_explain(error);
        return NULL;
    }
    json_t *result = summary(&source);
    uint64_t lost = source.bounds.end.count - MIN(source.bounds.end.count, source.mark.count);
    json_object_set_new(result, "lost", json_integer(lost));
    return result;
}

static bool recall_all(pass *self, rf_engine *engine, GError **error) {
    while (self->mark.count < self->bounds.end.count) {
        if (!next_slice(self, error))
            return false;
        for (size_t i = 0; i < self->slice->len; i++) {
            gsize length;
            const void *record = g_bytes_get_data(self->slice->pdata[i], &length);
            if (!rf_engine_recall(engine, record, length, error))
                return false;
        }
    }
    return true;
}

static bool verify(pass *self, G_GNUC_UNUSED void *data, GError **error) {
    g_autoptr(rf_engine) engine = rf_engine_new();
    if (!begin_pass(self, true, error) || !recall_all(self, engine, error))
        return false;
    if (self->snapshot) {
        rf_engine_restore(engine, self->snapshot);
        if (!rf_engine_snapshot_matches(engine))
            g_set_error(&self->snapshot_fault, RF_DAMAGE, 0, "it did not match them");
    }
    return true;
}

static bool rebuild_snapshot(pass *self, GError **error) {
    g_clear_pointer(&self->lock, rf_lock_free);
    rf_store_drop_snapshot(self->store);
    g_autoptr(rf_project) project = rf_project_new(self->directory);
    if (!rf_project_begin(project, error))
        return false;
    json_decref(rf_project_commit(project));
    json_decref(rf_project_tidy(project));
    return true;
}

json_t *rf_upkeep_check(const char *directory, GError **error) {
    g_auto(pass) source = pass_over(directory);
    bool writable = g_access(directory, W_OK) == 0;
    if (!run_pass(&source, verify, NULL, error) ||
        (source.snapshot_fault && writable && !rebuild_snapshot(&source, error))) {
        rf_project_explain(error);
        return NULL;
    }
    json_t *result = summary(&source);
    const char *remedy = writable ? "rebuilt" : "unsound";
    const char *state = source.snapshot_fault ? remedy : source.snapshot ? "matches" : "none";
    json_object_set_new(result, "snapshot", json_string(state));
    if (source.snapshot_fault)
        json_object_set_new(result, "snapshot_fault", json_string(source.snapshot_fault->message));
    return result;
}
