#include "store/store.h"

#include <errno.h>
#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "store/footprint.h"
#include "store/guard.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { LARGE_BYTES = 32 << 20, PIECE_BYTES = 8 << 20 };

struct rf_store {
    char *records_path, *snapshot_path;
    rf_database *records;
};

/* The commit's own number shows if LMDB was led to an older state. */
typedef struct {
    rf_store_mark end;
    uint64_t commit;
} head;

/* Sorts after the named keys, and by number. */
typedef struct __attribute__((packed)) {
    char prefix;
    uint64_t big_endian_number;
} record_key;

/* One call's inputs and results. */
typedef struct {
    uint32_t format;
    rf_store_beginning beginning;
    rf_store_mark mark;
    uint64_t failed_record; /* or 0 */
    size_t enough_bytes;
    rf_record_visitor visit;
    void *visit_data;
    MDB_val content;
    GError *visit_error;
    MDB_cursor *cursor;
    const GPtrArray *appended;
    rf_store_mark new_end;
    uint64_t after;
} errand;

#define NAMED(name) (&(MDB_val){sizeof(name) - 1, name})
#define VALUE(object) (&(MDB_val){sizeof(object), &(object)})

static record_key key_of(uint64_t number) {
    return (record_key){'r', GUINT64_TO_BE(number)};
}

/* Every value but the format is sealed: a checksum, then the content. `checksum` comes in as the
 * seed, and goes out as this value's. Each record's seed is the checksum of the one before. */
static int put_sealed(const rf_transaction *in, MDB_val *key, const MDB_val *content,
                      uint64_t *checksum, unsigned flags) {
    MDB_val room = {sizeof *checksum + content->mv_size, NULL};
    int code = mdb_put(in->handle, in->table, key, &room, flags | MDB_RESERVE);
    if (code)
        return code;
    *checksum = XXH3_64bits_withSeed(content->mv_data, content->mv_size, *checksum);
    memcpy(room.mv_data, checksum, sizeof *checksum);
    if (content->mv_size)
        memcpy((char *)room.mv_data + sizeof *checksum, content->mv_data, content->mv_size);
    return 0;
}

/* A large value is read in pieces, each of which is given back, so that it takes no memory. */
static uint64_t checksum_of(const MDB_val *value, uint64_t seed) {
    if (value->mv_size <= LARGE_BYTES)
        return XXH3_64bits_withSeed(value->mv_data, value->mv_size, seed);
    XXH3_state_t state = {0};
    XXH3_64bits_reset_withSeed(&state, seed);
    for (size_t done = 0; done < value->mv_size; done += PIECE_BYTES) {
        const char *piece = (const char *)value->mv_data + done;
        size_t length = MIN(value->mv_size - done, (size_t)PIECE_BYTES);
        XXH3_64bits_update(&state, piece, length);
        rf_footprint_add(&(rf_footprint){0}, piece, length);
    }
    return XXH3_64bits_digest(&state);
}

static int unseal(MDB_val *value, uint64_t *checksum) {
    uint64_t stored;
    if (value->mv_size < sizeof stored)
        return MDB_CORRUPTED;
    memcpy(&stored, value->mv_data, sizeof stored);
    *value = (MDB_val){value->mv_size - sizeof stored, (char *)value->mv_data + sizeof stored};
    if (checksum_of(value, *checksum) != stored)
        return MDB_CORRUPTED;
    *checksum = stored;
    return 0;
}

static int put_head(const rf_transaction *in, rf_store_mark end) {
    head latest = {end, mdb_txn_id(in->handle)};
    return put_sealed(in, NAMED("head"), VALUE(latest), &(uint64_t){0}, 0);
}

static int put_format_and_head(const rf_transaction *in, rf_store_mark end) {
    uint32_t format = RF_STORE_FORMAT;
    int code = mdb_put(in->handle, in->table, NAMED("format"), VALUE(format), 0);
    return code ? code : put_head(in, end);
}

/* A store that has dropped no record has no such key. */
static int get_beginning(const rf_transaction *in, rf_store_beginning *beginning) {
    MDB_val value;
    *beginning = (rf_store_beginning){0};
    int code = mdb_get(in->handle, in->table, NAMED("beginning"), &value);
    if (code)
        return code == MDB_NOTFOUND ? 0 : code;
    if (value.mv_size != sizeof(uint64_t) + sizeof *beginning || unseal(&value, &(uint64_t){0}))
        return MDB_CORRUPTED;
    memcpy(beginning, value.mv_data, sizeof *beginning);
    return 0;
}

static int get_end(const rf_transaction *in, bool writing, errand *task, rf_store_mark *end) {
    MDB_val value;
    head latest;
    if (mdb_get(in->handle, in->table, NAMED("format"), &value) ||
        value.mv_size != sizeof task->format)
        return MDB_CORRUPTED;
    memcpy(&task->format, value.mv_data, sizeof task->format);
    if (task->format < 1 || task->format > RF_STORE_FORMAT ||
        mdb_get(in->handle, in->table, NAMED("head"), &value) ||
        value.mv_size != sizeof(uint64_t) + sizeof latest || unseal(&value, &(uint64_t){0}))
        return MDB_CORRUPTED;
    memcpy(&latest, value.mv_data, sizeof latest);
    *end = latest.end;
    return latest.commit + writing == mdb_txn_id(in->handle) ? get_beginning(in, &task->beginning)
                                                             : MDB_CORRUPTED;
}

static bool same_mark(rf_store_mark one, rf_store_mark other) {
    return one.count == other.count && one.checksum == other.checksum;
}

static bool read_records_file(rf_store *self, rf_work work, errand *task, GError **error) {
    g_autoptr(GError) cause = NULL;
    bool done = rf_database_read(self->records, work, task, &cause);
    g_clear_pointer(&task->cursor, mdb_cursor_close);
    if (done)
        return true;
    if (task->visit_error)
        g_propagate_error(error, task->visit_error);
    else if (task->format > RF_STORE_FORMAT)
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
            "%s has format %u, and this riffle reads none later than %d: use a newer riffle",
            self->records_path, task->format, RF_STORE_FORMAT);
    else if (task->failed_record)
        g_set_error(error, RF_DAMAGE, 0, "%s at record %" G_GUINT64_FORMAT, cause->message,
                    task->failed_record);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

rf_store *rf_store_new(const char *folder) {
    rf_store *self = g_new(rf_store, 1);
    self->records_path = g_build_filename(folder, RF_STORE_RECORDS_FILE, NULL);
    self->snapshot_path = g_build_filename(folder, RF_STORE_SNAPSHOT_FILE, NULL);
    self->records = rf_database_new(self->records_path);
    return self;
}

void rf_store_free(rf_store *self) {
    if (!self)
        return;
    rf_database_free(self->records);
    g_free(self->records_path);
    g_free(self->snapshot_path);
    g_free(self);
}

bool rf_store_exists(const rf_store *self) {
    return access(self->records_path, F_OK) == 0 || errno != ENOENT;
}

static int put_beginning(const rf_transaction *in, void *data) {
    errand *task = data;
    int code = task->beginning.start.count
                   ? put_sealed(in, NAMED("beginning"), VALUE(task->beginning), &(uint64_t){0}, 0)
                   : 0;
    return code ? code : put_format_and_head(in, task->beginning.start);
}

bool rf_store_create(rf_store *self, const rf_store_beginning *beginning, GError **error) {
    errand task = {0};
    if (beginning)
        task.beginning = *beginning;
    return rf_database_create(self->records_path, 0, put_beginning, &task, error);
}

static int find_end(const rf_transaction *in, void *data) {
    errand *task = data;
    return get_end(in, false, task, &task->mark);
}

bool rf_store_find_bounds(rf_store *self, rf_store_bounds *bounds, GError **error) {
    errand task = {0};
    bool found = read_records_file(self, find_end, &task, error);
    *bounds = (rf_store_bounds){task.format, task.beginning, task.mark};
    return found;
}

bool rf_store_audit(rf_store *self, GError **error) {
    return rf_database_audit(self->records, error);
}

static bool visit_content(void *data) {
    errand *task = data;
    return task->visit(task->visit_data, task->content.mv_data, task->content.mv_size,
                       &task->visit_error);
}

static int visit_records(const rf_transaction *in, void *data) {
    errand *task = data;
    rf_store_mark end;
    int code = get_end(in, false, task, &end);
    if (code || (code = mdb_cursor_open(in->handle, in->table, &task->cursor)))
        return code;
    if (task->mark.count == 0)
        task->mark = task->beginning.start;
    if (task->mark.count < task->beginning.start.count)
        return EAGAIN;
    rf_footprint resident = {0};
    size_t bytes = 0;
    for (MDB_cursor_op move = MDB_SET; task->mark.count < end.count; move = MDB_NEXT) {
        if (bytes >= task->enough_bytes)
            break;
        task->failed_record = task->mark.count + 1;
        record_key key = key_of(task->failed_record);
        if (mdb_cursor_get(task->cursor, VALUE(key), &task->content, move) ||
            unseal(&task->content, &task->mark.checksum) || !rf_guard_suspend(visit_content, task))
            return MDB_CORRUPTED;
        task->mark.count++;
        bytes += task->content.mv_size;
        rf_footprint_add(&resident, task->content.mv_data, task->content.mv_size);
    }
    rf_footprint_clear(&resident);
    task->failed_record = 0;
    return task->mark.count < end.count || same_mark(task->mark, end) ? 0 : MDB_CORRUPTED;
}

bool rf_store_read(rf_store *self, rf_store_mark *mark, size_t enough_bytes,
                   rf_record_visitor visit, void *data, GError **error) {
    errand task = {.mark = *mark, .enough_bytes = enough_bytes, .visit = visit, .visit_data = data};
    if (!read_records_file(self, visit_records, &task, error))
        return false;
    *mark = task.mark;
    return true;
}

static MDB_val value_of(GBytes *bytes) {
    return (MDB_val){g_bytes_get_size(bytes), (void *)g_bytes_get_data(bytes, NULL)};
}

static int put_records(const rf_transaction *in, void *data) {
    errand *task = data;
    rf_store_mark *end = &task->new_end;
    int code = get_end(in, true, task, end);
    if (!code && !same_mark(*end, task->mark))
        code = ESTALE;
    for (size_t i = 0; !code && i < task->appended->len; i++) {
        record_key key = key_of(++end->count);
        MDB_val content = value_of(task->appended->pdata[i]);
        code = put_sealed(in, VALUE(key), &content, &end->checksum, MDB_APPEND);
    }
    /* Each format holds all of the one before, so this is the whole of a migration. */
    return code ? code : put_format_and_head(in, *end);
}

bool rf_store_append(rf_store *self, rf_store_mark *end, const GPtrArray *records, GError **error) {
    size_t bytes = 0;
    for (size_t i = 0; i < records->len; i++)
        bytes += g_bytes_get_size(records->pdata[i]);
    errand task = {.mark = *end, .appended = records};
    if (!rf_database_write(self->records, bytes, put_records, &task, error))
        return false;
    *end = task.new_end;
    return true;
}

static int put_snapshot(const rf_transaction *in, void *data) {
    const errand *task = data;
    uint64_t checksum = task->mark.checksum;
    int code = put_format_and_head(in, task->mark);
    return code ? code : put_sealed(in, NAMED("snapshot"), &task->content, &checksum, 0);
}

bool rf_store_save_snapshot(rf_store *self, rf_store_mark mark, GBytes *snapshot, GError **error) {
    errand task = {.mark = mark, .content = value_of(snapshot)};
    return rf_database_create(self->snapshot_path, task.content.mv_size, put_snapshot, &task,
                              error);
}

void rf_store_drop_snapshot(rf_store *self) {
    unlink(self->snapshot_path);
}

static int get_snapshot(const rf_transaction *in, void *data) {
    errand *task = data;
    int code = find_end(in, task);
    if (code || task->mark.count <= task->after)
        return code;
    uint64_t checksum = task->mark.checksum;
    if (mdb_get(in->handle, in->table, NAMED("snapshot"), &task->content) ||
        unseal(&task->content, &checksum))
        return MDB_CORRUPTED;
    return 0;
}

static int find_mark(const rf_transaction *in, void *data) {
    errand *task = data;
    if (!get_beginning(in, &task->beginning) && same_mark(task->mark, task->beginning.snapshot))
        return 0;
    record_key key = key_of(task->mark.count);
    MDB_val value;
    int code = mdb_get(in->handle, in->table, VALUE(key), &value);
    return code ? code : memcmp(value.mv_data, &task->mark.checksum, sizeof(uint64_t)) ? ESTALE : 0;
}

GBytes *rf_store_load_snapshot(rf_store *self, uint64_t after, rf_store_mark *mark,
                               GError **error) {
    if (access(self->snapshot_path, F_OK) != 0)
        return NULL;
    g_autoptr(rf_database) file = rf_database_new(self->snapshot_path);
    errand task = {.after = after};
    if (!rf_database_read(file, get_snapshot, &task, error) || !task.content.mv_data)
        return NULL;
    if (!rf_database_read(self->records, find_mark, &task, NULL)) {
        g_set_error(error, RF_DAMAGE, 0, "%s belongs to other records", self->snapshot_path);
        return NULL;
    }
    *mark = task.mark;
    if (task.content.mv_size <= LARGE_BYTES)
        return g_bytes_new(task.content.mv_data, task.content.mv_size);
    /* The file is only ever replaced, so its map stays good, and only the parts in use take memory.
     */
    return g_bytes_new_with_free_func(task.content.mv_data, task.content.mv_size,
                                      (GDestroyNotify)rf_database_free, g_steal_pointer(&file));
}

/* The mark of the snapshot, if there is one that belongs to the records; else all zeros. */
static rf_store_mark snapshot_mark(rf_store *self) {
    g_autoptr(rf_database) file = rf_database_new(self->snapshot_path);
    errand task = {0};
    bool belongs = rf_database_read(file, find_end, &task, NULL) &&
                   rf_database_read(self->records, find_mark, &task, NULL);
    return belongs ? task.mark : (rf_store_mark){0};
}

static int put_only_record(const rf_transaction *in, void *data) {
    errand *task = data;
    task->new_end = task->beginning.start;
    record_key key = key_of(++task->new_end.count);
    int code = put_beginning(in, task);
    if (!code)
        code = put_sealed(in, VALUE(key), &task->content, &task->new_end.checksum, MDB_APPEND);
    return code ? code : put_head(in, task->new_end);
}

bool rf_store_compact(rf_store *self, rf_store_mark *end, GBytes *record, GError **error) {
    rf_store_bounds bounds;
    if (!rf_store_find_bounds(self, &bounds, error))
        return false;
    if (!same_mark(bounds.end, *end)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_AGAIN, "%s has changed", self->records_path);
        return false;
    }
    errand task = {.beginning = {*end, snapshot_mark(self)}, .content = value_of(record)};
    if (!rf_database_create(self->records_path, task.content.mv_size, put_only_record, &task,
                            error))
        return false;
    *end = task.new_end;
    return true;
}
