/* `riffle serve`: runs the engine on sockets. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "clients/cli/output.h"
#include "clients/cli/own_directory.h"
#include "clients/http/listener.h"
#include "clients/monitoring/metrics_server.h"
#include "clients/views/grid.h"
#include "engine/project/server/server.h"

static rf_endpoints endpoints;
static gboolean require_keys, open_to_local_users;
static char *metrics_option;
static uint16_t metrics_port;

static const GOptionEntry OPTIONS[] = {
    {"bind", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &endpoints.bind, "Also take requests here", "EP"},
    {"publish", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &endpoints.publish, "Also publish events here",
     "EP"},
    {"subscribe", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &endpoints.subscribe,
     "Take the rows that an extractor publishes there", "EP"},
    {"metrics", 0, 0, G_OPTION_ARG_FILENAME, &metrics_option,
     "Offer metrics for Prometheus on this port of 127.0.0.1", "PORT"},
    {"require-keys", 0, 0, G_OPTION_ARG_NONE, &require_keys, "Require keys on ipc endpoints too",
     NULL},
    {"open-to-local-users", 0, 0, G_OPTION_ARG_NONE, &open_to_local_users,
     "Require no keys on loopback: every user of this machine is an admin", NULL},
    {0},
};

static void complain(const char *message) {
    rf_tell("riffle serve: %s\n", message);
}

static void print_endpoints(json_t *lists) {
    g_autoptr(rf_grid) grid = rf_grid_new("socket|endpoint|open to");
    const char *kind;
    json_t *list, *port;
    size_t index;
    json_object_foreach (lists, kind, list) {
        json_array_foreach (list, index, port) {
            const char *endpoint = rf_string_at(port, "endpoint");
            rf_grid_add(grid, "%s", kind);
            rf_grid_add(grid, "%s", endpoint);
            rf_grid_add(grid, "%s",
                        json_is_true(rf_field_at(port, "keys")) ? "admitted keys"
                        : !rf_endpoint_file(endpoint)           ? "every user of this machine"
                        : g_str_equal(kind, "subscribe")        ? "whoever binds it"
                                                                : "you");
        }
    }
    rf_grid_print(grid);
}

static bool serve_until(const rf_call *call, int stop_fd, GError **error) {
    g_autofree char *directory = rf_own_directory(call, true, error);
    if (!directory || (!rf_directory_is_served(directory) && !rf_call_apply_seed(call, error)))
        return false;
    g_autoptr(rf_server) server = rf_server_new(directory, &endpoints, complain, error);
    if (!server)
        return false;
    g_autoptr(json_t) lists = rf_ports_describe(rf_server_ports(server));
    g_autoptr(rf_metrics_server) metrics = NULL;
    if (metrics_option) {
        if (!(metrics = rf_metrics_server_new(directory, metrics_port, error)))
            return false;
        g_autofree char *address = rf_metrics_server_address(metrics);
        json_object_set_new(lists, "metrics",
                            json_pack("[{ss sb}]", "endpoint", address, "keys", false));
    }
    if (call->json) {
        json_object_set_new(lists, "ok", json_true());
        rf_print_json(lists);
    } else {
        print_endpoints(lists);
    }
    fflush(stdout);
    return rf_server_run(server, stop_fd, error);
}

static bool read_endpoints(GError **error) {
    if (require_keys && open_to_local_users)
        return rf_fail(error, RF_ERROR_USAGE,
                       "give --require-keys or --open-to-local-users, not both");
    endpoints.least_keyed = require_keys          ? RF_REACH_OWNER
                            : open_to_local_users ? RF_REACH_FURTHER
                                                  : RF_REACH_LOOPBACK;
    char **const lists[] = {endpoints.bind, endpoints.publish, endpoints.subscribe};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **endpoint = lists[i]; endpoint && *endpoint; endpoint++)
            if (!rf_endpoint_check(*endpoint, error))
                return false;
    return !metrics_option || rf_port_read("--metrics", metrics_option, &metrics_port, error);
}

static bool run(const rf_call *call, GError **error) {
    if (!read_endpoints(error))
        return false;
    /* Each client takes a descriptor. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    signal(SIGPIPE, SIG_IGN);
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    int stop_fd = signalfd(-1, &stops, SFD_CLOEXEC);
    if (stop_fd < 0)
        return rf_fail(error, RF_ERROR_STORAGE, "cannot take signals: %s", g_strerror(errno));
    bool served = serve_until(call, stop_fd, error);
    close(stop_fd);
    return served;
}

const rf_command rf_serve_command = {
    .name = "serve",
    .summary = "Run the engine as a server",
    .details =
        "It always listens inside the project's directory, where other commands find it. An\n"
        "endpoint is tcp://HOST:PORT or ipc://PATH, and each option may be repeated. TCP, even on\n"
        "loopback, is encrypted and open only to the keys of `riffle key add`. It prints its\n"
        "endpoints when it is ready, and stops on SIGINT or SIGTERM.\n\n"
        "  riffle key add nightly --role feed -o nightly.key\n"
        "  riffle serve --bind 'tcp://*:5555' --publish 'tcp://*:5556'\n",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
