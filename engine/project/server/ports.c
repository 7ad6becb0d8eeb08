#include "engine/project/server/ports.h"

#include "engine/project/server/directory.h"
#include "engine/project/server/gate.h"
#include "proto/wire/codec.h"

enum { RECONNECT_AFTER_US = G_USEC_PER_SEC };

static const struct {
    const char *option, *domain;
} KINDS[] = {
    [ZMQ_ROUTER] = {"bind", RF_DOMAIN_REQUESTS},
    [ZMQ_PUB] = {"publish", RF_DOMAIN_EVENTS},
    [ZMQ_SUB] = {"subscribe", RF_DOMAIN_PUTS},
};

static rf_port *port_at(const rf_ports *self, size_t index) {
    return &g_array_index(self->all, rf_port, index);
}

static bool start_gate(rf_ports *self, const char *directory, const char *endpoint,
                       GError **error) {
    self->keyring = rf_keyring_new(directory);
    if (!rf_keyring_refresh(self->keyring, error))
        return false;
    if (!rf_keyring_own(self->keyring))
        return rf_fail(error, RF_ERROR_FORBIDDEN,
                       "%s is open only to keys, and the project has none: make one with "
                       "`riffle key add NAME --role ROLE`%s",
                       endpoint,
                       rf_endpoint_reach(endpoint) == RF_REACH_LOOPBACK
                           ? ", or let every user of this machine in with --open-to-local-users"
                           : "");
    self->own_key = *rf_keyring_own(self->keyring);
    return (self->gate = rf_gate_start(self->context, directory, error));
}

static bool add(rf_ports *self, const char *directory, int type, char **endpoints,
                rf_reach least_keyed, GError **error) {
    for (; endpoints && *endpoints; endpoints++) {
        rf_port port = {.type = type, .keyed = rf_endpoint_reach(*endpoints) >= least_keyed};
        if (port.keyed && !self->gate && !start_gate(self, directory, *endpoints, error))
            return false;
        rf_socket_plan plan = {type, *endpoints, port.keyed ? &self->own_key : NULL,
                               KINDS[type].domain};
        if (!(port.socket = rf_socket_new(self->context, &plan, error)))
            return false;
        g_array_append_val(self->all, port);
    }
    return true;
}

rf_ports *rf_ports_new(const char *directory, const rf_endpoints *endpoints, GError **error) {
    g_autoptr(rf_ports) self = g_new0(rf_ports, 1);
    self->all = g_array_new(false, false, sizeof(rf_port));
    self->context = zmq_ctx_new();
    g_autofree char *requests = rf_directory_endpoint(directory, RF_REQUESTS_SOCKET);
    g_autofree char *events = rf_directory_endpoint(directory, RF_EVENTS_SOCKET);
    rf_reach keyed = endpoints->least_keyed;
    /* Those that publish come first, so that whoever has had a reply can subscribe. */
    bool open =
        add(self, directory, ZMQ_PUB, (char *[]){events, NULL}, RF_REACH_LOOPBACK, error) &&
        add(self, directory, ZMQ_PUB, endpoints->publish, keyed, error) &&
        add(self, directory, ZMQ_ROUTER, (char *[]){requests, NULL}, RF_REACH_LOOPBACK, error) &&
        add(self, directory, ZMQ_ROUTER, endpoints->bind, keyed, error) &&
        add(self, directory, ZMQ_SUB, endpoints->subscribe, keyed, error);
    return open ? g_steal_pointer(&self) : NULL;
}

void rf_ports_free(rf_ports *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->all->len; i++)
        rf_socket_free(port_at(self, i)->socket);
    zmq_ctx_term(self->context);
    if (self->gate)
        g_thread_join(self->gate);
    rf_keyring_free(self->keyring);
    g_array_unref(self->all);
    g_free(self);
}

bool rf_ports_wait(rf_ports *self, int stop_fd, int wait_ms, bool *readable) {
    zmq_pollitem_t items[self->all->len + 1];
    items[0] = (zmq_pollitem_t){.fd = stop_fd, .events = ZMQ_POLLIN};
    int count = 1;
    for (size_t i = 0; i < self->all->len; i++)
        if (port_at(self, i)->type != ZMQ_PUB)
            items[count++] =
                (zmq_pollitem_t){rf_socket_handle(port_at(self, i)->socket), .events = ZMQ_POLLIN};
    *readable = zmq_poll(items, count, wait_ms) > 0;
    return !items[0].revents;
}

static void follow_link(rf_port *port) {
    for (rf_link_change change; (change = rf_socket_next_change(port->socket));)
        if (change == RF_LINK_UP || !port->broken_since_us)
            port->broken_since_us = change == RF_LINK_UP ? 0 : g_get_monotonic_time();
}

/* ZeroMQ connects again by itself, but not after a refused handshake or too large a frame. */
static bool must_reconnect(rf_port *port) {
    if (rf_socket_has_input(port->socket) || !port->broken_since_us ||
        g_get_monotonic_time() - port->broken_since_us < RECONNECT_AFTER_US)
        return false;
    port->broken_since_us = 0;
    return true;
}

bool rf_ports_take_stock(rf_ports *self) {
    bool waiting = false;
    for (size_t i = 0; i < self->all->len; i++)
        waiting |= rf_socket_has_input(port_at(self, i)->socket);
    return waiting;
}

bool rf_ports_maintain(rf_ports *self, GError **error) {
    bool revoked = false;
    if (self->keyring) {
        rf_keyring_refresh(self->keyring, NULL);
        revoked = rf_keyring_revocations(self->keyring) != self->revocations_heeded;
        self->revocations_heeded = rf_keyring_revocations(self->keyring);
    }
    for (size_t i = 0; i < self->all->len; i++) {
        rf_port *port = port_at(self, i);
        follow_link(port);
        rf_socket_cut_endless_messages(port->socket);
        /* A sender's key is checked at each message, but a monitor's only as it connects. */
        if (((port->type == ZMQ_PUB && port->keyed && revoked) ||
             (port->type == ZMQ_SUB && must_reconnect(port))) &&
            !rf_socket_renew(port->socket, error))
            return false;
    }
    rf_ports_take_stock(self);
    return true;
}

void rf_ports_publish(rf_ports *self, json_t *events) {
    g_autoptr(json_t) taken = events;
    size_t index;
    json_t *event;
    json_array_foreach (taken, index, event) {
        const char *topic = rf_string_at(event, "topic");
        g_autoptr(GBytes) frame = rf_pack(event, NULL);
        for (size_t i = 0; i < self->all->len; i++) {
            rf_port *port = port_at(self, i);
            if (port->type != ZMQ_PUB)
                continue;

            zmq_send(rf_socket_handle(port->socket), topic, strlen(topic), ZMQ_SNDMORE);
            rf_socket_send(port->socket, frame, 0);
        }
    }
}

json_t *rf_ports_describe(const rf_ports *self) {
    json_t *lists = json_pack("{s[] s[] s[]}", KINDS[ZMQ_ROUTER].option, KINDS[ZMQ_PUB].option,
                              KINDS[ZMQ_SUB].option);
    for (size_t i = 0; i < self->all->len; i++) {
        const rf_port *port = port_at(self, i);
        g_autofree char *endpoint = g_utf8_make_valid(rf_socket_endpoint(port->socket), -1);
        json_array_append_new(json_object_get(lists, KINDS[port->type].option),
                              json_pack("{ss sb}", "endpoint", endpoint, "keys", port->keyed));
    }
    return lists;
}
