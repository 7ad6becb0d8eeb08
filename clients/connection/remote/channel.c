#include "clients/connection/remote/channel.h"

#include <unistd.h>

#include "proto/limits.h"
#include "proto/wire/codec.h"
#include "proto/wire/patience.h"
#include "proto/wire/socket.h"

enum { REACH_SECONDS = 5, POLL_MS = 50 };

struct rf_channel {
    char *endpoint;
    rf_key key; /* empty if there is none */
    rf_stand_in stand_in;
    gint64 wait_us;
    void *context;
    rf_socket *socket;
    bool connected;
    rf_socket *probe;     /* a second connection, which tells a busy server from a stopped one */
    gint64 alive_at_us;   /* when the server last gave a sign of life */
    gint64 replied_at_us; /* or when the wait began */
    GPtrArray *pending;   /* the tickets with no reply, oldest first */
    size_t sent_count;    /* of those, on this connection */
    json_int_t last_tag;
};

rf_channel *rf_channel_new(const char *endpoint, const char *key_file, const rf_stand_in *stand_in,
                           GError **error) {
    g_autoptr(rf_channel) self = g_new0(rf_channel, 1);
    self->endpoint = g_strdup(endpoint);
    self->pending = g_ptr_array_new();
    if (stand_in)
        self->stand_in = *stand_in;
    rf_channel_set_wait(self, 0);
    if (!rf_endpoint_check(endpoint, error) ||
        (key_file && !rf_key_load(&self->key, key_file, error)))
        return NULL;
    if (!key_file && g_str_has_prefix(endpoint, RF_TCP) &&
        rf_endpoint_reach(endpoint) == RF_REACH_FURTHER) {
        g_set_error(error, RF_ERROR, RF_ERROR_FORBIDDEN,
                    "%s is beyond loopback, so it needs a key file from `riffle key add`",
                    endpoint);
        return NULL;
    }
    return g_steal_pointer(&self);
}

static void hang_up(rf_channel *self) {
    g_clear_pointer(&self->socket, rf_socket_free);
    g_clear_pointer(&self->probe, rf_socket_free);
    self->connected = false;
    self->sent_count = 0;
}

void rf_channel_free(rf_channel *self) {
    if (!self)
        return;
    hang_up(self);
    if (self->context)
        zmq_ctx_term(self->context);
    g_ptr_array_unref(self->pending);
    g_free(self->endpoint);
    g_free(self);
}

void rf_channel_set_wait(rf_channel *self, double seconds) {
    self->wait_us = seconds > 0 ? MIN(seconds, G_MAXINT) * G_TIME_SPAN_SECOND : rf_patience_us();
}

static rf_socket *dial(rf_channel *self, GError **error) {
    if (!self->context)
        self->context = zmq_ctx_new();
    rf_socket_plan plan = {ZMQ_DEALER, self->endpoint, *self->key.secret ? &self->key : NULL, NULL};
    return rf_socket_new(self->context, &plan, error);
}

static void remove_pending(rf_channel *self, size_t index) {
    g_ptr_array_remove_index(self->pending, index);
    self->sent_count -= index < self->sent_count;
}

static void take_reply(rf_channel *self, json_t *reply) {
    for (size_t i = 0; i < self->sent_count; i++) {
        rf_ticket *ticket = self->pending->pdata[i];
        if (ticket->tag == rf_integer_at(reply, "tag")) {
            json_object_del(reply, "tag");
            ticket->reply = json_incref(reply);
            remove_pending(self, i);
            self->alive_at_us = self->replied_at_us = g_get_monotonic_time();
            return;
        }
    }
}

static bool take_replies(rf_channel *self, GError **error) {
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    bool readable = true;
    while (readable && zmq_msg_recv(&frame, rf_socket_handle(self->socket), ZMQ_DONTWAIT) >= 0) {
        g_autoptr(json_t) reply = rf_unpack(zmq_msg_data(&frame), zmq_msg_size(&frame), error);
        if ((readable = reply != NULL))
            take_reply(self, reply);
    }
    zmq_msg_close(&frame);
    return readable;
}

static bool follow_link(rf_channel *self, GError **error) {
    for (rf_link_change change; (change = rf_socket_next_change(self->socket));) {
        if (change == RF_LINK_DENIED)
            return rf_fail(error, RF_ERROR_FORBIDDEN,
                           "the server at %s does not admit this key: it is unknown or revoked",
                           self->endpoint);
        if (change == RF_LINK_MISMATCHED)
            return rf_fail(error, RF_ERROR_FORBIDDEN, "the server at %s %s", self->endpoint,
                           *self->key.secret ? "takes no keys, or not this project's"
                                             : "needs a key file from `riffle key add`");
        if (change == RF_LINK_DOWN && self->connected) {
            /* ZeroMQ may have reconnected and sent what was still queued, after losing what came
             * before. So its replies are dropped too, and all is sent again on a new socket. */
            hang_up(self);
            self->alive_at_us = g_get_monotonic_time();
            return true;
        }
        self->connected = change == RF_LINK_UP;
    }
    return take_replies(self, error);
}

static bool may_be_sent(const rf_channel *self, const rf_ticket *ticket, GError **error) {
    return !ticket->unrepeatable || ticket->times_sent == 0 ||
           rf_fail(error, RF_ERROR_AWAY,
                   "the server at %s went away, and may or may not have done this", self->endpoint);
}

static bool ask_stand_in(rf_channel *self, const rf_ticket *awaited, GError **error) {
    for (size_t i = 0; i < self->pending->len; i++)
        if (!may_be_sent(self, self->pending->pdata[i], error))
            return false;
    while (!awaited->reply) {
        size_t answered = self->stand_in.answer(self->stand_in.data, self->pending, error);
        if (answered == 0)
            return false;
        for (size_t i = 0; i < answered; i++)
            ((rf_ticket *)self->pending->pdata[i])->times_sent++;
        g_ptr_array_remove_range(self->pending, 0, answered);
    }
    return true;
}

/* Does all that can be done without waiting for a server. A stand-in is asked only once a reply is
 * awaited, so that all that was posted until then can share a commit. */
static bool advance(rf_channel *self, const rf_ticket *awaited, GError **error) {
    if (self->socket && !follow_link(self, error))
        return false;
    if (self->pending->len == 0)
        return true;
    if (!self->connected && self->stand_in.answer &&
        self->stand_in.is_needed(self->stand_in.data)) {
        hang_up(self);
        return !awaited || ask_stand_in(self, awaited, error);
    }
    if (!self->socket && !(self->socket = dial(self, error)))
        return false;
    for (; self->connected && self->sent_count < self->pending->len; self->sent_count++) {
        rf_ticket *ticket = self->pending->pdata[self->sent_count];
        if (!may_be_sent(self, ticket, error))
            return false;
        if (!rf_socket_send(self->socket, ticket->frame, 0))
            break;
        ticket->times_sent++;
    }
    return true;
}

/* ZeroMQ's own thread shakes hands even while the server is busy. */
static bool keep_waiting(rf_channel *self, GError **error) {
    gint64 now = g_get_monotonic_time();
    gint64 reach_us = MIN(self->wait_us, REACH_SECONDS * G_TIME_SPAN_SECOND);
    if (self->probe && rf_socket_next_change(self->probe) == RF_LINK_UP) {
        g_clear_pointer(&self->probe, rf_socket_free);
        self->alive_at_us = now;
    }
    if (now - self->alive_at_us > reach_us)
        return rf_fail(error, RF_ERROR_AWAY, "no server answers at %s after %g s%s", self->endpoint,
                       (double)reach_us / G_TIME_SPAN_SECOND,
                       *self->key.secret ? ", or none of this key's project" : "");
    if (now - self->replied_at_us > self->wait_us)
        return rf_fail(error, RF_ERROR_AWAY,
                       "no reply from the server at %s after %g s, though it may yet do this; "
                       "RIFFLE_WAIT sets the seconds to wait",
                       self->endpoint, (double)self->wait_us / G_TIME_SPAN_SECOND);
    if (self->connected && !self->probe && now - self->alive_at_us > reach_us / 4)
        self->probe = dial(self, NULL);
    zmq_pollitem_t items[] = {{rf_socket_handle(self->socket), .events = ZMQ_POLLIN},
                              {rf_socket_monitor(self->socket), .events = ZMQ_POLLIN}};
    zmq_poll(items, G_N_ELEMENTS(items), POLL_MS);
    return true;
}

bool rf_channel_await(rf_channel *self, rf_ticket *ticket, GError **error) {
    self->alive_at_us = self->replied_at_us = g_get_monotonic_time();
    while (!ticket->reply) {
        if (!advance(self, ticket, error) || (!ticket->reply && !keep_waiting(self, error))) {
            hang_up(self);
            return false;
        }
    }
    return true;
}

rf_ticket *rf_channel_post(rf_channel *self, json_t *request, const rf_batch *batch,
                           GError **error) {
    g_autoptr(json_t) taken = request;
    if (!taken) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "the request holds text that is not UTF-8");
        return NULL;
    }
    g_autoptr(json_t) tagged = json_copy(taken);
    rf_ticket *ticket = g_new0(rf_ticket, 1);
    ticket->tag = ++self->last_tag;
    json_object_set_new(tagged, "tag", json_integer(ticket->tag));
    ticket->frame = rf_pack(tagged, batch);
    ticket->unrepeatable = g_strcmp0(rf_string_at(tagged, "op"), "undo") == 0 &&
                           !json_is_array(rf_optional_field(tagged, "ids")) &&
                           !(batch && batch->ids);
    size_t bytes = g_bytes_get_size(ticket->frame);
    g_ptr_array_add(self->pending, ticket);
    if (bytes > RF_MAX_MESSAGE_BYTES)
        g_set_error(error, RF_ERROR, RF_ERROR_LIMIT,
                    "a message of %zu bytes is past the limit of %d", bytes, RF_MAX_MESSAGE_BYTES);
    else if (advance(self, NULL, error))
        return ticket;
    else
        hang_up(self);
    rf_channel_discard(self, ticket);
    return NULL;
}

void rf_channel_discard(rf_channel *self, rf_ticket *ticket) {
    guint index;
    if (g_ptr_array_find(self->pending, ticket, &index))
        remove_pending(self, index);
    g_bytes_unref(ticket->frame);
    json_decref(ticket->reply);
    g_free(ticket);
}

json_t *rf_channel_call(rf_channel *self, json_t *request, const rf_batch *batch, GError **error) {
    rf_ticket *ticket = rf_channel_post(self, request, batch, error);
    if (!ticket)
        return NULL;
    bool ok = rf_channel_await(self, ticket, error) && rf_reply_check(ticket->reply, error);
    json_t *reply = ok ? g_steal_pointer(&ticket->reply) : NULL;
    rf_channel_discard(self, ticket);
    return reply;
}

json_t *rf_channel_events(rf_channel *self, uint64_t after, int wait_ms, GError **error) {
    gint64 deadline = g_get_monotonic_time() + wait_ms * G_TIME_SPAN_MILLISECOND;
    for (;;) {
        json_t *request = json_pack("{ss sI}", "op", "events", "after", (json_int_t)after);
        g_autoptr(json_t) reply = rf_channel_call(self, request, NULL, error);
        json_t *events = rf_field_at(reply, "events");
        gint64 left_us = deadline - g_get_monotonic_time();
        if (!reply || json_array_size(events) || left_us <= 0 ||
            usleep(MIN(left_us, POLL_MS * G_TIME_SPAN_MILLISECOND)) != 0)
            return json_incref(events);
    }
}
