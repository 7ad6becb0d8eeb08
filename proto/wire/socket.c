#include "proto/wire/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "proto/limits.h"
#include "proto/wire/inflow.h"

enum {
    MOST_PATH_BYTES = sizeof((struct sockaddr_un *)0)->sun_path - 1,
    /* ZeroMQ hangs up on a larger frame without a word, so leave room to refuse one in words. */
    MOST_FRAME_BYTES = 2 * RF_MAX_MESSAGE_BYTES,
    MOST_SUBSCRIPTIONS_BYTES = 1 << 20,
    REBIND_TRIES = 1000,
    REBIND_PAUSE_US = 2000,
};

struct rf_socket {
    void *context, *handle, *monitor;
    rf_socket_plan plan;
    bool binds;
    char *endpoint;
    char *address;     /* the endpoint as ZeroMQ is given it */
    int folder;        /* through which a long ipc path is reached, or -1 */
    rf_inflow *inflow; /* of a server's socket on TCP; else NULL */
    bool made_a_file;  /* at the ipc path */
};

enum { ANY_TYPE = -1 };

/* No heartbeats: under load they abort, and lose messages. */
static const struct {
    int type, option, value;
} OPTIONS[] = {
    {ANY_TYPE, ZMQ_LINGER, 0},
    {ANY_TYPE, ZMQ_TCP_KEEPALIVE, 1},
    {ANY_TYPE, ZMQ_TCP_KEEPALIVE_IDLE, 60},
    {ZMQ_ROUTER, ZMQ_LINGER, 200},
    {ZMQ_ROUTER, ZMQ_ROUTER_MANDATORY, 1},
    {ZMQ_ROUTER, ZMQ_ROUTER_HANDOVER, 1},
    {ZMQ_ROUTER, ZMQ_RCVHWM, RF_QUEUED_REQUESTS},
    {ZMQ_ROUTER, ZMQ_SNDHWM, 10000},
    {ZMQ_PUB, ZMQ_LINGER, 200},
    {ZMQ_PUB, ZMQ_SNDHWM, 1000},
    {ZMQ_SUB, ZMQ_RCVHWM, 10000},
    {ZMQ_DEALER, ZMQ_SNDHWM, 0},
    {ZMQ_DEALER, ZMQ_RECONNECT_IVL, 10},
    {ZMQ_DEALER, ZMQ_RECONNECT_IVL_MAX, 200},
};

static bool set_number(const rf_socket *self, int option, int value) {
    return zmq_setsockopt(self->handle, option, &value, sizeof value) == 0;
}

static bool set_text(const rf_socket *self, int option, const char *text) {
    return zmq_setsockopt(self->handle, option, text, strlen(text)) == 0;
}

static bool set_keys(const rf_socket *self, const rf_socket_plan *plan) {
    if (plan->domain)
        return set_number(self, ZMQ_CURVE_SERVER, 1) &&
               set_text(self, ZMQ_CURVE_SECRETKEY, plan->key->secret) &&
               set_text(self, ZMQ_ZAP_DOMAIN, plan->domain);
    return set_text(self, ZMQ_CURVE_SERVERKEY, plan->key->server) &&
           set_text(self, ZMQ_CURVE_PUBLICKEY, plan->key->public) &&
           set_text(self, ZMQ_CURVE_SECRETKEY, plan->key->secret);
}

static bool set_options(const rf_socket *self, const rf_socket_plan *plan) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (OPTIONS[i].type == ANY_TYPE || OPTIONS[i].type == plan->type)
            set_number(self, OPTIONS[i].option, OPTIONS[i].value);
    int64_t most_bytes = plan->type == ZMQ_PUB      ? RF_MAX_ID_BYTES
                         : plan->type == ZMQ_DEALER ? -1
                                                    : MOST_FRAME_BYTES;
    zmq_setsockopt(self->handle, ZMQ_MAXMSGSIZE, &most_bytes, sizeof most_bytes);
    set_number(self, ZMQ_IPV6, strchr(plan->endpoint, '[') != NULL);
    if (plan->type == ZMQ_SUB)
        set_text(self, ZMQ_SUBSCRIBE, "");
    return !plan->key || set_keys(self, plan);
}

static bool start_monitor(rf_socket *self) {
    static gint count;
    g_autofree char *name = g_strdup_printf("inproc://monitor-%d", g_atomic_int_add(&count, 1));
    int events = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED |
                 ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                 ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_CONNECTED;
    /* A full monitor would block ZeroMQ's own thread. */
    return zmq_socket_monitor(self->handle, name, events) == 0 &&
           (self->monitor = zmq_socket(self->context, ZMQ_PAIR)) &&
           zmq_setsockopt(self->monitor, ZMQ_RCVHWM, &(int){0}, sizeof(int)) == 0 &&
           zmq_connect(self->monitor, name) == 0;
}

static bool find_address(rf_socket *self) {
    const char *path = rf_endpoint_file(self->endpoint);
    if (path && strlen(path) > MOST_PATH_BYTES) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *name = g_path_get_basename(path);
        self->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
        self->address = g_strdup_printf(RF_IPC "/proc/self/fd/%d/%s", self->folder, name);
        return self->folder >= 0;
    }
    bool by_name = g_str_has_prefix(self->endpoint, RF_TCP "localhost:");
    self->address = by_name ? g_strconcat(RF_TCP "127.0.0.1", strrchr(self->endpoint, ':'), NULL)
                            : g_strdup(self->endpoint);
    return true;
}

/* Binding unlinks whatever is at the path. Only a socket that nobody listens on may go. */
static bool is_vacant(const char *path) {
    struct stat file;
    if (lstat(path, &file) != 0)
        return true;
    if (!S_ISSOCK(file.st_mode)) {
        errno = EEXIST;
        return false;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool dead = probe >= 0 && connect(probe, (struct sockaddr *)&address, sizeof address) != 0 &&
                errno == ECONNREFUSED;
    if (probe >= 0)
        close(probe);
    errno = EADDRINUSE;
    return dead;
}

static bool bind_address(rf_socket *self) {
    const char *path = rf_endpoint_file(self->address);
    if (path && !is_vacant(path))
        return false;
    mode_t former_mask = umask(0077);
    bool bound = zmq_bind(self->handle, self->address) == 0;
    umask(former_mask);
    self->made_a_file = bound && path;
    char chosen[256];
    if (bound && !path &&
        zmq_getsockopt(self->handle, ZMQ_LAST_ENDPOINT, chosen, &(size_t){sizeof chosen}) == 0) {
        g_free(self->address);
        g_free(self->endpoint);
        self->address = g_strdup(chosen);
        self->endpoint = g_strdup(chosen);
    }
    return bound;
}

static bool attach(rf_socket *self) {
    self->plan.endpoint = self->endpoint;
    if (!(self->handle = zmq_socket(self->context, self->plan.type)) ||
        !set_options(self, &self->plan))
        return false;
    if (self->plan.type != ZMQ_DEALER && g_str_has_prefix(self->endpoint, RF_TCP))
        self->inflow =
            rf_inflow_new(self->plan.type == ZMQ_PUB ? MOST_SUBSCRIPTIONS_BYTES : MOST_FRAME_BYTES);
    if ((self->inflow || !self->binds) && !start_monitor(self))
        return false;
    return self->binds ? bind_address(self) : zmq_connect(self->handle, self->address) == 0;
}

static void detach(rf_socket *self) {
    if (self->monitor)
        zmq_socket_monitor(self->handle, NULL, 0);
    g_clear_pointer(&self->monitor, zmq_close);
    g_clear_pointer(&self->handle, zmq_close);
    g_clear_pointer(&self->inflow, rf_inflow_free);
    if (self->made_a_file)
        unlink(rf_endpoint_file(self->address));
    self->made_a_file = false;
}

static bool fail_to_attach(const rf_socket *self, GError **error) {
    return rf_fail(error, errno == EINVAL ? RF_ERROR_USAGE : RF_ERROR_AWAY, "cannot %s %s: %s",
                   self->binds ? "listen on" : "connect to", self->endpoint, zmq_strerror(errno));
}

rf_socket *rf_socket_new(void *context, const rf_socket_plan *plan, GError **error) {
    if (!rf_endpoint_check(plan->endpoint, error))
        return NULL;
    g_autoptr(rf_socket) self = g_new0(rf_socket, 1);
    self->folder = -1;
    self->binds = plan->type == ZMQ_ROUTER || plan->type == ZMQ_PUB;
    self->endpoint = g_strdup(plan->endpoint);
    self->context = context;
    self->plan = *plan;
    if (find_address(self) && attach(self))
        return g_steal_pointer(&self);
    fail_to_attach(self, error);
    return NULL;
}

void rf_socket_free(rf_socket *self) {
    if (!self)
        return;
    detach(self);
    if (self->folder >= 0)
        close(self->folder);
    g_free(self->endpoint);
    g_free(self->address);
    g_free(self);
}

void *rf_socket_handle(const rf_socket *self) {
    return self->handle;
}

const char *rf_socket_endpoint(const rf_socket *self) {
    return self->endpoint;
}

bool rf_socket_renew(rf_socket *self, GError **error) {
    detach(self);
    /* The old listener closes in ZeroMQ's own thread, a moment later. */
    for (int tries = 1; !attach(self); tries++) {
        if (errno != EADDRINUSE || tries == REBIND_TRIES)
            return fail_to_attach(self, error);
        detach(self);
        g_usleep(REBIND_PAUSE_US);
    }
    return true;
}

void *rf_socket_monitor(const rf_socket *self) {
    return self->monitor;
}

static rf_link_change take_event(rf_socket *self, uint16_t kind, int connection) {
    switch (kind) {
    case ZMQ_EVENT_HANDSHAKE_SUCCEEDED:
        return RF_LINK_UP;
    case ZMQ_EVENT_HANDSHAKE_FAILED_AUTH:
        return RF_LINK_DENIED;
    case ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL:
        return RF_LINK_MISMATCHED;
    case ZMQ_EVENT_DISCONNECTED:
        if (self->inflow)
            rf_inflow_remove(self->inflow, connection);
        return RF_LINK_DOWN;
    default:
        if (self->inflow)
            rf_inflow_add(self->inflow, connection);
        return RF_LINK_UNCHANGED;
    }
}

rf_link_change rf_socket_next_change(rf_socket *self) {
    struct __attribute__((packed)) {
        uint16_t kind;
        int32_t value;
    } event;
    rf_link_change change = RF_LINK_UNCHANGED;
    while (!change && self->monitor &&
           zmq_recv(self->monitor, &event, sizeof event, ZMQ_DONTWAIT) >= 0) {
        char endpoint;
        zmq_recv(self->monitor, &endpoint, sizeof endpoint, 0);
        change = take_event(self, event.kind, event.value);
    }
    return change;
}

bool rf_socket_has_input(const rf_socket *self) {
    int events = 0;
    zmq_getsockopt(self->handle, ZMQ_EVENTS, &events, &(size_t){sizeof events});
    return events & ZMQ_POLLIN;
}

void rf_socket_note_message(rf_socket *self, const zmq_msg_t *last_frame) {
    if (self->inflow)
        rf_inflow_note_message(self->inflow, zmq_msg_get(last_frame, ZMQ_SRCFD));
}

void rf_socket_cut_endless_messages(rf_socket *self) {
    if (self->inflow)
        rf_inflow_enforce(self->inflow, !rf_socket_has_input(self));
}

static void release(G_GNUC_UNUSED void *bytes, void *frame) {
    g_bytes_unref(frame);
}

bool rf_socket_send(rf_socket *self, GBytes *frame, int flags) {
    zmq_msg_t message;
    zmq_msg_init_data(&message, (void *)g_bytes_get_data(frame, NULL), g_bytes_get_size(frame),
                      release, g_bytes_ref(frame));
    if (zmq_msg_send(&message, self->handle, flags | ZMQ_DONTWAIT) >= 0)
        return true;
    zmq_msg_close(&message);
    return false;
}
