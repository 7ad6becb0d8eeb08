#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "store/store.h"
#include "tests/support/scratch.h"

TestSuite(store, .timeout = 120);

static rf_scratch *folder;
static char *records_path, *snapshot_path;
static rf_store *store;
static rf_store_mark end;

static void set_up(void) {
    folder = rf_scratch_new();
    records_path = g_build_filename(folder, RF_STORE_RECORDS_FILE, NULL);
    snapshot_path = g_build_filename(folder, RF_STORE_SNAPSHOT_FILE, NULL);
    store = rf_store_new(folder);
    cr_assert_not(rf_store_exists(store));
    cr_assert(rf_store_create(store, NULL, NULL));
}

static void tear_down(void) {
    rf_store_free(store);
    rf_scratch_free(folder);
}

#define STORE_TEST(name) Test(store, name, .init = set_up, .fini = tear_down)

/* Record n is the byte n over and over, so that it can be verified without being kept. */
static bool append(rf_store *to, rf_store_mark *mark, size_t count, size_t bytes, GError **error) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 1; i <= count; i++) {
        void *content = memset(g_malloc(bytes + 1), (uint8_t)(mark->count + i), bytes + 1);
        g_ptr_array_add(records, g_bytes_new_take(content, bytes));
    }
    return rf_store_append(to, mark, records, error);
}

static bool verify(void *data, const void *record, size_t length, G_GNUC_UNUSED GError **error) {
    uint8_t expected = ++*(uint64_t *)data;
    const uint8_t *bytes = record;
    if (length && (bytes[0] != expected || memcmp(bytes, bytes + 1, length - 1) != 0))
        cr_assert_fail("record %d has another content", expected);
    return true;
}

/* The count of records that a new reader finds, or -1. */
static int64_t read_all(GError **error) {
    g_autoptr(rf_store) reader = rf_store_new(folder);
    uint64_t count = 0;
    return rf_store_read(reader, &(rf_store_mark){0}, SIZE_MAX, verify, &count, error)
               ? (int64_t)count
               : -1;
}

static GBytes *content_of(const char *path) {
    char *content;
    gsize length;
    cr_assert(g_file_get_contents(path, &content, &length, NULL));
    return g_bytes_new_take(content, length);
}

static void overwrite(const char *path, const void *bytes, size_t length) {
    int file = open(path, O_WRONLY);
    if (write(file, bytes, length) != (ssize_t)length || ftruncate(file, length) != 0)
        cr_assert_fail("cannot write %s", path);
    close(file);
}

STORE_TEST(gives_back_records_in_order_and_in_slices) {
    cr_assert(append(store, &end, 3, 100, NULL) && append(store, &end, 1, 0, NULL));
    cr_assert(append(store, &end, 2, 50000, NULL));
    rf_store_mark mark = {0};
    uint64_t count = 0;
    cr_assert(rf_store_read(store, &mark, 150, verify, &count, NULL));
    cr_assert_eq(count, 2);
    cr_assert(rf_store_read(store, &mark, SIZE_MAX, verify, &count, NULL));
    cr_assert_eq(count, 6);
    cr_assert_arr_eq(&mark, &end, sizeof end);
}

static long resident_file_kb(void) {
    g_autofree char *status = NULL;
    cr_assert(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    return strtol(strstr(status, "RssFile:") + strlen("RssFile:"), NULL, 10);
}

STORE_TEST(is_followed_as_it_outgrows_the_map_and_does_not_stay_resident) {
    g_autoptr(rf_store) reader = rf_store_new(folder);
    rf_store_mark mark = {0};
    uint64_t count = 0;
    cr_assert(rf_store_read(reader, &mark, SIZE_MAX, verify, &count, NULL));
    /* Each takes two pages for little more than one of content. */
    cr_assert(append(store, &end, 9000, 4100, NULL));
    long before_kb = resident_file_kb();
    cr_assert(rf_store_read(reader, &mark, SIZE_MAX, verify, &count, NULL));
    cr_assert_eq(count, 9000);
    cr_assert_lt(resident_file_kb() - before_kb, 8000);
}

STORE_TEST(stays_sound_through_many_commits_of_any_size) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int commit = 0; commit < 400; commit++) {
        size_t bytes = g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 1, 15));
        cr_assert(append(store, &end, g_rand_int_range(random, 0, 30), bytes, NULL));
        cr_assert(rf_store_audit(store, NULL), "after commit %d", commit);
    }
    cr_assert_eq(read_all(NULL), (int64_t)end.count);
}

STORE_TEST(refuses_a_writer_who_has_not_caught_up) {
    cr_assert(append(store, &end, 1, 10, NULL));
    cr_assert_not(append(store, &(rf_store_mark){0}, 1, 10, NULL));
    cr_assert_eq(read_all(NULL), 1);
}

STORE_TEST(takes_nothing_of_a_write_that_fails_and_goes_on_afterwards) {
    cr_assert(append(store, &end, 2, 10, NULL));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, RLIM_INFINITY});
    g_autoptr(GError) error = NULL;
    cr_assert_not(append(store, &end, 20, 10000, &error));
    cr_assert_eq(error->domain, G_FILE_ERROR);
    cr_assert_eq(read_all(NULL), 2);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    cr_assert(append(store, &end, 20, 10000, NULL));
    cr_assert_eq(read_all(NULL), 22);
}

/* The store is found damaged, or else it holds every record, and still does after writes. */
static bool is_found_damaged(const uint8_t *content, size_t length, size_t at) {
    overwrite(records_path, content, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(rf_store) writer = rf_store_new(folder);
    rf_store_mark mark = end;
    int64_t count = read_all(&error);
    if (!error && count == (int64_t)end.count && append(writer, &mark, 2, 3000, &error) &&
        append(writer, &mark, 1, 10, NULL) && read_all(NULL) == count + 3)
        return false;
    if (!error || (error->domain != RF_DAMAGE && !strstr(error->message, "has format")))
        cr_assert_fail("at %zu: %s", at, error ? error->message : "a wrong answer");
    return true;
}

static GBytes *varied_store(void) {
    for (int i = 0; i < 5; i++)
        cr_assert(append(store, &end, 12, 90, NULL) && append(store, &end, i % 2, 5000, NULL));
    return content_of(records_path);
}

STORE_TEST(that_is_truncated_says_so) {
    g_autoptr(GBytes) sound = varied_store();
    for (size_t length = 0; length < g_bytes_get_size(sound); length += 1000) {
        bool found = is_found_damaged(g_bytes_get_data(sound, NULL), length, length);
        cr_assert(found || length > g_bytes_get_size(sound) / 2);
    }
}

STORE_TEST(with_a_changed_byte_never_crashes_or_answers_wrongly) {
    gsize length;
    g_autofree uint8_t *content = g_bytes_unref_to_data(varied_store(), &length);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *wanted = g_getenv("RIFFLE_DAMAGES");
    size_t page = getpagesize(), found = 0, tries = wanted ? strtoul(wanted, NULL, 10) : 1200;
    for (size_t i = 0; i < tries; i++) {
        /* LMDB's own bookkeeping lies at the starts and ends of pages. */
        size_t within = g_rand_int_range(random, 0, i % 3 ? 160 : page);
        size_t at = g_rand_int_range(random, 0, length / page) * page +
                    (i % 3 == 2 ? page - 1 - within : within);
        uint8_t change = i % 2 ? 1 << i / 2 % 8 : g_rand_int_range(random, 1, 256);
        content[at] ^= change;
        found += is_found_damaged(content, length, at);
        content[at] ^= change;
    }
    cr_assert_gt(found, tries / 10);
}

STORE_TEST(of_a_newer_format_is_refused_untouched) {
    MDB_env *environment;
    MDB_txn *writing;
    MDB_dbi table;
    uint32_t format = RF_STORE_FORMAT + 1;
    cr_assert_not(mdb_env_create(&environment) ||
                  mdb_env_open(environment, records_path, MDB_NOSUBDIR, 0600) ||
                  mdb_txn_begin(environment, NULL, 0, &writing) ||
                  mdb_dbi_open(writing, NULL, 0, &table) ||
                  mdb_put(writing, table, &(MDB_val){6, "format"}, &(MDB_val){4, &format}, 0) ||
                  mdb_txn_commit(writing));
    mdb_env_close(environment);
    g_autoptr(GBytes) before = content_of(records_path);
    g_autoptr(GError) error = NULL;
    cr_assert_eq(read_all(&error), -1);
    cr_assert(strstr(error->message, "has format 3") && strstr(error->message, "newer riffle"));
    cr_assert_not(append(store, &end, 1, 10, NULL));
    g_autoptr(GBytes) after = content_of(records_path);
    cr_assert(g_bytes_equal(before, after));
}

STORE_TEST(gives_its_snapshot_only_if_it_is_sound_and_of_these_records) {
    g_autoptr(GBytes) saved = g_bytes_new_static("models", 6);
    cr_assert(append(store, &end, 2, 10, NULL) && rf_store_save_snapshot(store, end, saved, NULL));
    cr_assert(append(store, &end, 1, 10, NULL));
    rf_store_mark mark;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) loaded = rf_store_load_snapshot(store, 1, &mark, NULL);
    cr_assert(g_bytes_equal(loaded, saved) && mark.count == 2);
    cr_assert(!rf_store_load_snapshot(store, 2, &mark, &error) && !error);

    end = (rf_store_mark){0};
    cr_assert(rf_store_create(store, NULL, NULL) && append(store, &end, 3, 11, NULL));
    cr_assert(!rf_store_load_snapshot(store, 0, &mark, &error) && error);
    g_clear_error(&error);

    cr_assert(rf_store_save_snapshot(store, end, saved, NULL));
    gsize length;
    g_autofree char *content = g_bytes_unref_to_data(content_of(snapshot_path), &length);
    *(char *)memmem(content, length, "models", 6) = 'M';
    overwrite(snapshot_path, content, length);
    cr_assert(!rf_store_load_snapshot(store, 0, &mark, &error) && error->domain == RF_DAMAGE);
}
