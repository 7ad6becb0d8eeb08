#include "engine/project/server/delivery.h"

enum { MOST_ENVELOPE_FRAMES = 8, MOST_ENVELOPE_FRAME_BYTES = 255, MOST_BACKLOG_BYTES = 16 << 20 };

/* Keeps the last frame as the body, and returns how many frames came after the envelope. */
static size_t take_frames(rf_delivery *self) {
    size_t count = 1, envelope_count = self->port->type == ZMQ_ROUTER;
    bool delimited = self->port->type != ZMQ_ROUTER;
    for (; zmq_msg_more(&self->body); count++) {
        size_t length = zmq_msg_size(&self->body);
        delimited |= count > MOST_ENVELOPE_FRAMES || length > MOST_ENVELOPE_FRAME_BYTES;
        if (!delimited)
            g_ptr_array_add(self->envelope, g_bytes_new(zmq_msg_data(&self->body), length));
        if (!delimited && length == 0) {
            envelope_count = count;
            delimited = true;
        }
        zmq_msg_recv(&self->body, rf_socket_handle(self->port->socket), 0);
    }
    g_ptr_array_set_size(self->envelope, envelope_count);
    return count - envelope_count;
}

static bool may_pass(const rf_delivery *self, size_t frame_count, rf_caller caller,
                     const rf_backlog *backlog, GError **error) {
    bool published = self->port->type == ZMQ_SUB;
    if (!caller.role)
        return rf_fail(error, RF_ERROR_FORBIDDEN, "this key has been revoked");
    /* A published put may follow a topic. */
    if (frame_count > 1U + published)
        return rf_fail(error, RF_ERROR_MALFORMED, "a request is one frame, not %zu", frame_count);
    return published || rf_backlog_bytes(backlog, self->envelope->pdata[0]) <= MOST_BACKLOG_BYTES ||
           rf_fail(error, RF_ERROR_LIMIT,
                   "over %d bytes of replies wait for this client to read them",
                   MOST_BACKLOG_BYTES);
}

static rf_caller caller_of(const rf_delivery *self, const rf_keyring *keyring) {
    return self->port->keyed ? rf_keyring_identify(keyring, zmq_msg_gets(&self->body, "User-Id"))
                             : RF_OWNER;
}

rf_delivery *rf_delivery_receive(const rf_port *port, const rf_keyring *keyring,
                                 const rf_backlog *backlog) {
    rf_delivery *self = g_new0(rf_delivery, 1);
    zmq_msg_init(&self->body);
    if (zmq_msg_recv(&self->body, rf_socket_handle(port->socket), ZMQ_DONTWAIT) < 0) {
        g_free(self);
        return NULL;
    }
    self->port = port;
    self->received_at_us = g_get_monotonic_time();
    self->envelope = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    size_t frame_count = take_frames(self);
    rf_socket_note_message(port->socket, &self->body);
    rf_caller caller = caller_of(self, keyring);
    self->role = caller.role;
    self->exchange.message = rf_message_new(zmq_msg_data(&self->body), zmq_msg_size(&self->body));
    g_autoptr(GError) error = NULL;
    if (may_pass(self, frame_count, caller, backlog, &error))
        rf_exchange_admit(&self->exchange, caller, port->type == ZMQ_SUB);
    else
        rf_exchange_refuse(&self->exchange, error);
    return self;
}

void rf_delivery_check_again(rf_delivery *self, const rf_keyring *keyring,
                             const rf_backlog *backlog) {
    g_autoptr(GError) error = NULL;
    if (self->exchange.request && !may_pass(self, 1, caller_of(self, keyring), backlog, &error))
        rf_exchange_refuse(&self->exchange, error);
}

void rf_delivery_free(rf_delivery *self) {
    rf_exchange_clear(&self->exchange);
    zmq_msg_close(&self->body);
    g_ptr_array_unref(self->envelope);
    g_free(self);
}

void rf_delivery_reply(const rf_delivery *self, rf_backlog *backlog) {
    /* A ROUTER that has taken the first frame takes the rest. */
    for (size_t i = 0; i < self->envelope->len; i++)
        if (!rf_socket_send(self->port->socket, self->envelope->pdata[i], ZMQ_SNDMORE))
            return;
    rf_access_withhold(self->role, self->exchange.request, self->exchange.reply);
    g_autoptr(GBytes) frame = rf_message_pack_reply(self->exchange.message, self->exchange.reply);
    g_autoptr(GBytes) charged = rf_backlog_charge(backlog, self->envelope->pdata[0], frame);
    rf_socket_send(self->port->socket, charged, 0);
}
