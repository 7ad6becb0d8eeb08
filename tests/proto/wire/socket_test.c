#include <criterion/criterion.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "proto/wire/socket.h"
#include "tests/support/scratch.h"

TestSuite(socket, .timeout = 60);

static rf_socket *open_at(void *context, int type, const char *path, GError **error) {
    g_autofree char *endpoint = g_strconcat("ipc://", path, NULL);
    return rf_socket_new(context, &(rf_socket_plan){type, endpoint, NULL, NULL}, error);
}

Test(socket, knows_who_could_reach_an_endpoint) {
    static const char *const LOCAL[] = {"tcp://127.0.0.1:1", "tcp://127.9.9.9:*",
                                        "tcp://localhost:1", "tcp://[::1]:1"};
    static const char *const FURTHER[] = {"tcp://*:1",
                                          "tcp://0.0.0.0:1",
                                          "tcp://[::]:1",
                                          "tcp://eth0:1",
                                          "tcp://:1",
                                          "tcp://",
                                          "ipc://@abstract",
                                          "tcp://127.0.0.1.example:1",
                                          "tcp://128.0.0.1:1",
                                          "tcp://127.0.0.1:0;example:1",
                                          "tcp://localhost.example:1"};
    cr_assert_eq(rf_endpoint_reach("ipc://a"), RF_REACH_OWNER);
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        cr_assert_eq(rf_endpoint_reach(LOCAL[i]), RF_REACH_LOOPBACK, "%s", LOCAL[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(FURTHER); i++)
        cr_assert_eq(rf_endpoint_reach(FURTHER[i]), RF_REACH_FURTHER, "%s", FURTHER[i]);
    cr_assert_not(rf_endpoint_check("ws://127.0.0.1:1", NULL));
}

Test(socket, on_a_long_path_works_for_its_owner_alone_and_is_removed) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autofree char *deep = g_strdup_printf("%s/%0200d", folder, 0);
    g_autofree char *path = g_build_filename(deep, "socket", NULL);
    cr_assert_eq(mkdir(deep, 0777), 0);
    umask(0);
    void *context = zmq_ctx_new();
    rf_socket *server = open_at(context, ZMQ_ROUTER, path, NULL);
    rf_socket *client = open_at(context, ZMQ_DEALER, path, NULL);
    cr_assert(server && client);
    g_autoptr(GBytes) frame = g_bytes_new_static("hello", 5);
    cr_assert(rf_socket_send(client, frame, 0));
    char received[8] = "";
    zmq_recv(rf_socket_handle(server), received, 0, 0);
    zmq_recv(rf_socket_handle(server), received, sizeof received, 0);
    cr_assert_str_eq(received, "hello");
    struct stat file;
    cr_assert(stat(path, &file) == 0 && (file.st_mode & 0077) == 0);
    rf_socket_free(client);
    rf_socket_free(server);
    zmq_ctx_term(context);
    cr_assert_neq(stat(path, &file), 0);
}

Test(socket, takes_the_place_of_a_dead_socket_but_not_of_a_live_one_or_a_file) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = address.sun_path;
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
    void *context = zmq_ctx_new();
    int dead = socket(AF_UNIX, SOCK_STREAM, 0);
    cr_assert_eq(bind(dead, (struct sockaddr *)&address, sizeof address), 0);
    close(dead);
    rf_socket *live = open_at(context, ZMQ_ROUTER, path, NULL);
    cr_assert_not_null(live);
    cr_assert_null(open_at(context, ZMQ_PUB, path, NULL));
    cr_assert(g_file_test(path, G_FILE_TEST_EXISTS));
    rf_socket_free(live);
    cr_assert(g_file_set_contents(path, "precious", -1, NULL));
    cr_assert_null(open_at(context, ZMQ_ROUTER, path, NULL));
    cr_assert(g_file_test(path, G_FILE_TEST_IS_REGULAR));
    zmq_ctx_term(context);
}
