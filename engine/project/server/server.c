#include "engine/project/server/server.h"

#include "engine/project/server/directory.h"
#include "engine/project/server/waiting.h"

enum {
    MOST_GROUP_REQUESTS = 4096,
    MOST_GROUP_BYTES = 8 << 20,
    /* A group of puts may gather longer than one that a person is waiting for. */
    FEEDING_GROUP_US = 5000,
    PROMPT_GROUP_US = 1000,
    /* So long may groups follow one another before others get a turn at the lock. */
    BURST_US = 100000,
    IDLE_MS = 100,
    /* The models learn for so long between groups, or for this part of the longest wait. */
    LEARNING_US = 2000,
    PARTS_OF_A_WAIT = 64,
};

struct rf_server {
    rf_lock *claim;
    rf_ports *ports;
    rf_project *project;
    rf_backlog *backlog;
    rf_waiting *waiting;
    bool is_stopping;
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
    self->waiting = rf_waiting_new();
    self->project = rf_project_new(directory);
    rf_project_learn_in_steps(self->project);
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
    rf_waiting_free(self->waiting);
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

/* Those that have waited come first. */
static rf_delivery *next_delivery(rf_server *self, rf_waiting *earlier, size_t gathered) {
    rf_delivery *delivery = rf_waiting_take(earlier);
    if (delivery)
        rf_delivery_check_again(delivery, self->ports->keyring, self->backlog);
    else if (!self->is_stopping && !rf_waiting_is_full(self->waiting))
        delivery = receive_more(self, gathered);
    return delivery;
}

/* Returns whether the delivery has its reply. */
static bool handle(rf_server *self, rf_delivery *delivery, const GError *failure) {
    if (rf_waiting_has_sender(self->waiting, delivery))
        return false;
    if (!failure)
        return rf_project_handle(self->project, &delivery->exchange);
    if (delivery->exchange.request)
        rf_exchange_refuse(&delivery->exchange, failure);
    return true;
}

/* Handles what waited `earlier` and what has arrived, or refuses it all with `failure` if that is
 * not NULL. Returns whether the group is nothing but puts, and was full before they ran out. */
static bool gather(rf_server *self, GPtrArray *group, rf_waiting *earlier, const GError *failure) {
    gint64 start = g_get_monotonic_time(), now = start, allowed_us = FEEDING_GROUP_US;
    size_t bytes = 0;
    rf_delivery *delivery = NULL;
    while (now - start < allowed_us && bytes < MOST_GROUP_BYTES &&
           group->len < MOST_GROUP_REQUESTS &&
           (delivery = next_delivery(self, earlier, group->len))) {
        const rf_request *request = delivery->exchange.request;
        if (!handle(self, delivery, failure)) {
            rf_waiting_add(self->waiting, delivery);
            continue;
        }
        g_ptr_array_add(group, delivery);
        bytes += zmq_msg_size(&delivery->body);
        now = g_get_monotonic_time();
        if (request && request->op != RF_OP_PUT)
            allowed_us = PROMPT_GROUP_US;
        if (request && RF_OPERATIONS[request->op].writes)
            self->written_at_us = now;
    }
    while (rf_waiting_first(earlier))
        rf_waiting_add(self->waiting, rf_waiting_take(earlier));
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
    g_autoptr(rf_waiting) earlier = self->waiting;
    self->waiting = rf_waiting_new();
    bool flooded = gather(self, group, earlier, failure) && begun;
    while (flooded && !rf_waiting_first(self->waiting) && g_get_monotonic_time() < end_us) {
        rf_project_start_commit(self->project);
        GPtrArray *next = new_group();
        flooded = gather(self, next, earlier, NULL);
        json_t *events = rf_project_finish_commit(self->project);
        flooded &= events != NULL;
        announce(self, group, events);
        group = next;
    }
    announce(self, group, begun ? rf_project_commit(self->project) : NULL);
    return true;
}

/* Learns for a while, and returns whether there is more to do at once. The while grows with the
 * longest wait, so that no stream of corrections can make that endless. */
static bool learn(rf_server *self, bool is_idle) {
    const rf_delivery *first = rf_waiting_first(self->waiting);
    gint64 now = g_get_monotonic_time();
    if (!first)
        return is_idle && rf_project_learn(self->project, NULL, now + LEARNING_US);
    gint64 while_us = MAX(LEARNING_US, (now - first->received_at_us) / PARTS_OF_A_WAIT);
    rf_project_learn(self->project, &first->exchange, now + while_us);
    return true;
}

bool rf_server_run(rf_server *self, int stop_fd, GError **error) {
    for (bool is_busy = false; !self->is_stopping || is_busy;) {
        bool readable;
        self->is_stopping |= !rf_ports_wait(self->ports, stop_fd, is_busy ? 0 : IDLE_MS, &readable);
        bool has_work = (readable && !self->is_stopping) || rf_waiting_first(self->waiting);
        if (has_work && !serve_groups(self, error))
            return false;
        bool is_idle = self->is_stopping || g_get_monotonic_time() - self->written_at_us >=
                                                IDLE_MS * G_TIME_SPAN_MILLISECOND;
        is_busy = learn(self, is_idle);
        g_autoptr(json_t) events = is_idle && !is_busy ? rf_project_tidy(self->project) : NULL;
        if (readable && !events)
            continue;
        if (!rf_ports_maintain(self->ports, error))
            return false;
        rf_ports_publish(self->ports, g_steal_pointer(&events));
    }
    return true;
}
