#include "engine/project/server/server.h"

#include "engine/project/server/delivery.h"
#include "engine/project/server/directory.h"

enum {
    MOST_GROUP_REQUESTS = 4096,
    MOST_GROUP_BYTES = 8 << 20,
    /* A group of puts may gather longer than one that a person is waiting for. */
    FEEDING_GROUP_US = 5000,
    PROMPT_GROUP_US = 1000,
    /* So long may groups follow one another before others get a turn at the lock. */
    BURST_US = 100000,
    IDLE_MS = 100,
};

struct rf_server {
    rf_lock *claim;
    rf_ports *ports;
    rf_project *project;
    rf_backlog *backlog;
    rf_complaint complain;
    gint64 quiet_until_us;
    gint64 written_at_us;
    size_t turn; /* the port to receive from next */
};

rf_server *rf_server_new(const char *directory, const rf_endpoints *endpoints,
                         rf_complaint complain, GError **error) {
    g_autoptr(rf_server) self = g_new0(rf_server, 1);
    self->complain = complain;
    self->backlog = rf_backlog_new();
    self->project = rf_project_new(directory);
    /* The sockets open before a long recall, so that commands see a server that is merely busy. */
    if (!(self->claim = rf_directory_claim(directory, error)) ||
        !(self->ports = rf_ports_new(directory, endpoints, error)) ||
        !rf_project_begin(self->project, error))
        return NULL;
    json_decref(rf_project_commit(self->project));
    return g_steal_pointer(&self);
}

void rf_server_free(rf_server *self) {
    if (!self)
        return;
    rf_ports_free(self->ports);
    rf_lock_free(self->claim);
    rf_backlog_free(self->backlog);
    rf_project_free(self->project);
    g_free(self);
}

const rf_ports *rf_server_ports(const rf_server *self) {
    return self->ports;
}

/* Ports take turns, and within one ZeroMQ has the clients do so. */
static rf_delivery *receive_next(rf_server *self) {
    const GArray *ports = self->ports->all;
    rf_delivery *delivery = NULL;
    for (size_t tried = 0; !delivery && tried < ports->len; tried++) {
        const rf_port *port = &g_array_index(ports, rf_port, self->turn++ % ports->len);
        if (port->type != ZMQ_PUB)
            delivery = rf_delivery_receive(port, self->ports->keyring, self->backlog);
    }
    return delivery;
}

/* A client's queue is short. If it may just have been emptied, ZeroMQ's own thread gets a turn to
 * fill it, which on one core it would not have had. */
static rf_delivery *receive_more(rf_server *self, size_t gathered) {
    rf_delivery *delivery = receive_next(self);
    if (delivery || gathered < RF_QUEUED_REQUESTS)
        return delivery;
    g_thread_yield();
    return rf_ports_take_stock(self->ports) ? receive_next(self) : NULL;
}

/* Handles what has arrived, or refuses it all with `failure` if that is not NULL. Returns whether
 * the group is nothing but puts, and was full before they ran out. */
static bool gather(rf_server *self, GPtrArray *group, const GError *failure) {
    gint64 start = g_get_monotonic_time(), now = start, allowed_us = FEEDING_GROUP_US;
    size_t bytes = 0;
    rf_delivery *delivery = NULL;
    while (now - start < allowed_us && bytes < MOST_GROUP_BYTES &&
           group->len < MOST_GROUP_REQUESTS && (delivery = receive_more(self, group->len))) {
        g_ptr_array_add(group, delivery);
        bytes += zmq_msg_size(&delivery->body);
        const rf_request *request = delivery->exchange.request;
        if (!failure)
            rf_project_handle(self->project, &delivery->exchange);
        else if (request)
            rf_exchange_refuse(&delivery->exchange, failure);
        now = g_get_monotonic_time();
        if (request && request->op != RF_OP_PUT)
            allowed_us = PROMPT_GROUP_US;
        if (request && RF_OPERATIONS[request->op].writes)
            self->written_at_us = now;
    }
    return delivery && allowed_us == FEEDING_GROUP_US && rf_ports_take_stock(self->ports);
}

static void complain_of(rf_server *self, const rf_delivery *delivery) {
    g_autoptr(GError) refusal = NULL;
    if (rf_reply_check(delivery->exchange.reply, &refusal) ||
        g_get_monotonic_time() < self->quiet_until_us)
        return;
    if (delivery->port->type != ZMQ_SUB && refusal->code != RF_ERROR_STORAGE &&
        refusal->code != RF_ERROR_DAMAGED)
        return;
    g_prefix_error(&refusal,
                   "refused a message from %s: ", rf_socket_endpoint(delivery->port->socket));
    self->complain(refusal->message);
    self->quiet_until_us = g_get_monotonic_time() + G_USEC_PER_SEC;
}

static GPtrArray *new_group(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)rf_delivery_free);
}

/* Takes the group and its events. */
static void announce(rf_server *self, GPtrArray *group, json_t *events) {
    for (size_t i = 0; i < group->len; i++) {
        const rf_delivery *delivery = group->pdata[i];
        if (delivery->port->type == ZMQ_ROUTER)
            rf_delivery_reply(delivery, self->backlog);
        complain_of(self, delivery);
    }
    g_ptr_array_unref(group);
    rf_ports_publish(self->ports, events);
}

/* In a flood of puts, each group is handled while the one before it goes to disk. */
static bool serve_groups(rf_server *self, GError **error) {
    g_autoptr(GError) failure = NULL;
    bool begun = rf_project_begin(self->project, &failure);
    /* Keys change only under the lock, so these hold for as long as it is held. */
    if (!rf_ports_maintain(self->ports, error))
        return false;
    gint64 end_us = g_get_monotonic_time() + BURST_US;
    GPtrArray *group = new_group();
    bool flooded = gather(self, group, failure) && begun;
    while (flooded && g_get_monotonic_time() < end_us) {
        rf_project_start_commit(self->project);
        GPtrArray *next = new_group();
        flooded = gather(self, next, NULL);
        json_t *events = rf_project_finish_commit(self->project);
        flooded &= events != NULL;
        announce(self, group, events);
        group = next;
    }
    announce(self, group, begun ? rf_project_commit(self->project) : NULL);
    return true;
}

bool rf_server_run(rf_server *self, int stop_fd, GError **error) {
    for (bool running = true; running;) {
        bool readable;
        running = rf_ports_wait(self->ports, stop_fd, IDLE_MS, &readable);
        if (running && readable && !serve_groups(self, error))
            return false;
        bool idle =
            g_get_monotonic_time() - self->written_at_us >= IDLE_MS * G_TIME_SPAN_MILLISECOND;
        g_autoptr(json_t) events = idle || !running ? rf_project_tidy(self->project) : NULL;
        if (readable && !events)
            continue;
        if (!rf_ports_maintain(self->ports, error))
            return false;
        rf_ports_publish(self->ports, g_steal_pointer(&events));
    }
    return true;
}
