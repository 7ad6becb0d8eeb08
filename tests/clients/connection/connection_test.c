#include <criterion/criterion.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/connection/feeder.h"
#include "engine/project/server/directory.h"
#include "engine/project/server/server.h"
#include "tests/support/scratch.h"

TestSuite(connection, .timeout = 120);

static json_t *call(rf_connection *connection, const char *text, GError **error) {
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return rf_connection_call(connection, json_loads(json, 0, NULL), NULL, error);
}

static rf_connection *open_project(const char *directory) {
    rf_connection *connection = rf_connection_new(&(rf_address){directory, .creates = true}, NULL);
    g_autoptr(json_t) reply =
        call(connection, "{'op': 'define', 'columns': [{'name': 'x', 'type': 'numeric'}]}", NULL);
    cr_assert_not_null(reply);
    return connection;
}

static long long count_rows(rf_connection *connection) {
    g_autoptr(json_t) status = call(connection, "{'op': 'status'}", NULL);
    cr_assert_not_null(status);
    return rf_integer_at(status, "rows");
}

/* Two rows with no ids, so that a put which is applied twice shows. */
static bool put(rf_feeder *feeder, const char *column, double value, GError **error) {
    rf_series series = {.name = column, .values = (double[]){value, value}};
    return rf_feeder_put(feeder, &(rf_batch){2, .columns = &series, .column_count = 1}, error);
}

typedef struct {
    rf_server *server;
    int stop_fd;
    GThread *thread;
} running;

static void *serve(void *data) {
    running *self = data;
    rf_server_run(self->server, self->stop_fd, NULL);
    return NULL;
}

static running *start_server(const char *directory) {
    running *self = g_new(running, 1);
    self->server = rf_server_new(directory, &(rf_endpoints){0}, NULL, NULL);
    cr_assert_not_null(self->server);
    self->stop_fd = eventfd(0, 0);
    self->thread = g_thread_new("server", serve, self);
    return self;
}

static void stop_server(running *self) {
    eventfd_write(self->stop_fd, 1);
    g_thread_join(self->thread);
    rf_server_free(self->server);
    close(self->stop_fd);
    g_free(self);
}

Test(connection, that_only_reads_creates_nothing) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autoptr(GError) error = NULL;
    cr_assert_null(rf_connection_new(&(rf_address){.directory = folder}, &error));
    cr_assert(strstr(error->message, "riffle scan") && strstr(error->message, "riffle feed"));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    cr_assert_null(g_dir_read_name(listing));
}

Test(connection, leaves_a_folder_of_other_things_as_it_is) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    cr_assert(chdir(folder) == 0 && chmod(".", 0755) == 0);
    cr_assert(g_file_set_contents(".gitignore", "mine", -1, NULL));
    rf_connection_free(open_project("."));
    g_autofree char *ignored = NULL;
    struct stat file;
    cr_assert(g_file_get_contents(".gitignore", &ignored, NULL, NULL));
    cr_assert_str_eq(ignored, "mine");
    cr_assert(stat(".", &file) == 0 && (file.st_mode & 0777) == 0755);
    cr_assert(stat(".riffle", &file) == 0 && (file.st_mode & 0777) == 0700);
    g_autoptr(rf_connection) again = rf_connection_new(&(rf_address){.directory = "."}, NULL);
    cr_assert_not_null(again);
}

Test(connection, sees_what_another_has_written_meanwhile) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autoptr(rf_connection) watcher = open_project(folder);
    g_autoptr(rf_connection) writer = open_project(folder);
    g_autoptr(rf_feeder) feeder = rf_feeder_new(writer, "feed", "bulk", NULL);
    cr_assert(put(feeder, "x", 1, NULL) && rf_feeder_finish(feeder, NULL));
    cr_assert_eq(count_rows(watcher), 2);
    g_autoptr(json_t) none = rf_connection_events(watcher, 0, 1, NULL);
    cr_assert(none && json_array_size(none) == 0);
    json_decref(call(writer, "{'op': 'ask', 'labeler': 'first'}", NULL));
    g_autoptr(json_t) events = rf_connection_events(watcher, 0, 1000, NULL);
    cr_assert_str_eq(rf_string_at(json_array_get(events, 0), "topic"), "query");
}

Test(connection, follows_a_store_that_another_compacts) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autoptr(rf_connection) watcher = open_project(folder);
    g_autofree char *records = g_build_filename(folder, "data.mdb", NULL);
    g_autofree char *long_text = g_strnfill(4000, 'p');
    struct stat last;
    /* The watcher is now one record behind the image, and now many. */
    for (int round = 1, seq = 0; round <= 4; round++) {
        rf_connection *writer = open_project(folder);
        for (int left = 80; left > 0; left--) {
            g_autofree char *request =
                g_strdup_printf("{'op': 'put', 'feed': 'f', 'seq': %d, 'ids': ['m%d'], 'columns': "
                                "{'x': [1]}, 'reasons': ['%s%d']}",
                                ++seq, round, long_text, left + 100 * round);
            json_decref(call(writer, request, NULL));
        }
        if (round % 2)
            cr_assert_eq(count_rows(watcher), round);
        rf_connection_free(writer);
        cr_assert_eq(count_rows(watcher), round);
        json_decref(call(watcher, "{'op': 'ask', 'labeler': 'first', 'n': 9}", NULL));
    }
    cr_assert(stat(records, &last) == 0 && last.st_size < 4 * 80 * 4000 / 2);
    g_autoptr(rf_connection) fresh = open_project(folder);
    g_autoptr(json_t) status = call(fresh, "{'op': 'status'}", NULL);
    cr_assert_eq(rf_integer_at(status, "leased"), 4);
}

Test(connection, follows_a_project_that_is_removed_and_made_anew) {
    rf_scratch *removed = rf_scratch_new();
    g_autoptr(rf_scratch) folder = g_strdup(removed);
    g_autoptr(rf_connection) watcher = open_project(folder);
    g_autoptr(rf_feeder) feeder = rf_feeder_new(watcher, "feed", "bulk", NULL);
    cr_assert(put(feeder, "x", 1, NULL) && rf_feeder_finish(feeder, NULL));
    rf_scratch_free(removed);
    cr_assert_not(put(feeder, "x", 2, NULL) && rf_feeder_finish(feeder, NULL));
    rf_connection_free(open_project(folder));
    cr_assert_eq(count_rows(watcher), 0);
}

Test(connection, feeds_each_row_once_while_servers_come_and_go) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autoptr(rf_connection) connection = open_project(folder);
    g_autoptr(rf_feeder) feeder = rf_feeder_new(connection, "feed", "bulk", NULL);
    running *server = NULL;
    for (int i = 0; i < 400; i++) {
        if (i % 100 == 10)
            server = start_server(folder);
        if (i % 100 == 90)
            stop_server(server);
        cr_assert(put(feeder, "x", i, NULL));
        if (i % 100 == 5)
            cr_assert(rf_feeder_finish(feeder, NULL));
    }
    cr_assert(rf_feeder_finish(feeder, NULL));
    cr_assert_eq(rf_integer_at(rf_feeder_totals(feeder), "accepted"), 800);
    cr_assert_eq(count_rows(connection), 800);
}

static void feed_under_one_name(const char *folder, double difference) {
    g_autoptr(rf_connection) first = open_project(folder);
    g_autoptr(rf_connection) second = open_project(folder);
    long long before = count_rows(first);
    g_autoptr(rf_feeder) one = rf_feeder_new(first, "feed", "bulk", NULL);
    g_autoptr(rf_feeder) other = rf_feeder_new(second, "feed", "bulk", NULL);
    for (int i = 0; i < 100; i++)
        cr_assert(put(one, "x", i, NULL) && put(other, "x", i + difference, NULL));
    cr_assert(rf_feeder_finish(one, NULL) && rf_feeder_finish(other, NULL));
    cr_assert_eq(count_rows(first) - before, 400);
    cr_assert_eq(rf_integer_at(rf_feeder_totals(other), "added"), 200);
}

Test(connection, lets_two_feeders_of_one_name_lose_nothing) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    feed_under_one_name(folder, 0);
    feed_under_one_name(folder, 0.5);
    running *server = start_server(folder);
    feed_under_one_name(folder, 0);
    feed_under_one_name(folder, 0.5);
    stop_server(server);
}

Test(connection, applies_no_put_after_one_that_is_refused) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autoptr(rf_connection) connection = open_project(folder);
    running *server = start_server(folder);
    g_autoptr(rf_feeder) feeder = rf_feeder_new(connection, "feed", "bulk", NULL);
    g_autoptr(GError) error = NULL;
    cr_assert_not(put(feeder, "x", 1, &error) && put(feeder, "nope", 2, &error) &&
                  put(feeder, "x", 3, &error) && rf_feeder_finish(feeder, &error));
    cr_assert(error->code == RF_ERROR_UNKNOWN && strstr(error->message, "nope"));
    cr_assert_eq(count_rows(connection), 2);
    cr_assert(put(feeder, "x", 4, NULL) && rf_feeder_finish(feeder, NULL));
    cr_assert_eq(rf_integer_at(rf_feeder_totals(feeder), "accepted"), 4);
    stop_server(server);
}

Test(connection, says_that_its_server_is_away_and_works_when_it_is_back) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    rf_connection_free(open_project(folder));
    g_autofree char *endpoint = rf_directory_endpoint(folder, RF_REQUESTS_SOCKET);
    g_autoptr(rf_connection) connection =
        rf_connection_new(&(rf_address){.endpoint = endpoint}, NULL);
    rf_connection_set_patience(connection, 100);
    g_autoptr(GError) error = NULL;
    cr_assert_null(call(connection, "{'op': 'configure', 'era': 7}", &error));
    cr_assert(error->code == RF_ERROR_AWAY && strstr(error->message, endpoint));
    running *server = start_server(folder);
    rf_connection_set_patience(connection, 60000);
    g_autoptr(json_t) settings = call(connection, "{'op': 'configure'}", NULL);
    cr_assert_eq(rf_integer_at(settings, "era"), 1);
    stop_server(server);
}
