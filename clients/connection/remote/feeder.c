#include "clients/connection/remote/feeder.h"

#include "proto/limits.h"
#include "proto/wire/codec.h"

enum { MOST_PUTS_IN_FLIGHT = 64, MOST_BYTES_IN_FLIGHT = 8 << 20, MOST_NAMES = 1000 };

static const char *const COUNTS[] = {"accepted", "added",   "changed", "labelled", "overruled",
                                     "outdated", "carried", "waiting", "unmatched"};

struct rf_feeder {
    rf_channel *channel;
    char *given_name, *name;
    json_t *fields; /* of every put */
    unsigned names_tried;
    json_int_t next_seq; /* 0 if the server must be asked */
    GQueue flight;       /* of tickets, oldest first; they have the numbers just before next_seq */
    size_t flight_bytes;
    json_t *totals;
};

static json_int_t ask_next_seq(rf_feeder *self, GError **error) {
    g_autoptr(json_t) status =
        rf_channel_call(self->channel, json_pack("{ss}", "op", "status"), NULL, error);
    const json_t *feed = rf_optional_field(rf_field_at(status, "feeds"), self->name);
    return status ? MAX(rf_integer_at(feed, "next_seq"), 1) : 0;
}

rf_feeder *rf_feeder_on(rf_channel *channel, const char *feed, const char *role, GError **error) {
    g_autoptr(rf_feeder) self = g_new0(rf_feeder, 1);
    self->channel = channel;
    self->given_name = g_strdup(feed);
    self->name = g_strdup(feed);
    self->fields = json_pack("{ss*}", "as", role);
    self->names_tried = 1;
    self->totals = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
        json_object_set_new(self->totals, COUNTS[i], json_integer(0));
    self->next_seq = ask_next_seq(self, error);
    return self->next_seq ? g_steal_pointer(&self) : NULL;
}

/* Counts the oldest put if it was acknowledged, and lets go of it. */
static void retire(rf_feeder *self, bool counts) {
    rf_ticket *ticket = g_queue_pop_head(&self->flight);
    for (size_t i = 0; counts && i < G_N_ELEMENTS(COUNTS); i++) {
        json_t *total = rf_field_at(self->totals, COUNTS[i]);
        json_integer_set(total,
                         json_integer_value(total) + rf_optional_integer(ticket->reply, COUNTS[i]));
    }
    self->flight_bytes -= g_bytes_get_size(ticket->frame);
    rf_channel_discard(self->channel, ticket);
}

/* A duplicate of what was sent only once is another sender's put, with the same content. */
static bool is_acknowledged(const rf_ticket *ticket) {
    return rf_reply_check(ticket->reply, NULL) &&
           (ticket->times_sent > 1 || !json_is_true(rf_field_at(ticket->reply, "duplicate")));
}

static bool give_up(rf_feeder *self) {
    while (self->flight.length)
        retire(self, is_acknowledged(g_queue_peek_head(&self->flight)));
    self->next_seq = 0;
    return false;
}

void rf_feeder_free(rf_feeder *self) {
    if (!self)
        return;
    give_up(self);
    json_decref(self->totals);
    g_free(self->given_name);
    g_free(self->name);
    json_decref(self->fields);
    g_free(self);
}

void rf_feeder_set_field(rf_feeder *self, const char *name, json_t *value) {
    json_object_set_new(self->fields, name, value);
}

static bool post(rf_feeder *self, const rf_batch *batch, GError **error) {
    if (!self->next_seq && !(self->next_seq = ask_next_seq(self, error)))
        return false;
    json_t *request =
        json_pack("{ss ss sI}", "op", "put", "feed", self->name, "seq", self->next_seq);
    if (json_object_update(request, self->fields) != 0)
        g_clear_pointer(&request, json_decref);
    rf_ticket *ticket = rf_channel_post(self->channel, request, batch, error);
    if (!ticket)
        return false;
    self->next_seq++;
    self->flight_bytes += g_bytes_get_size(ticket->frame);
    g_queue_push_tail(&self->flight, ticket);
    return true;
}

static bool post_again(rf_feeder *self, GBytes *frame, GError **error) {
    g_autoptr(rf_message) message =
        rf_message_new(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
    const rf_request *request = rf_message_request(message, NULL, error);
    return request && post(self, &request->batch, error);
}

/* Sends the puts in flight that were refused again, as NAME#2, or NAME#3, and so on. */
static bool change_name(rf_feeder *self, GError **error) {
    g_autofree char *stem =
        g_utf8_make_valid(self->given_name, MIN(strlen(self->given_name), RF_MAX_NAME_BYTES - 16));
    g_free(self->name);
    self->name = g_strdup_printf("%s#%u", stem, ++self->names_tried);
    self->next_seq = 0;
    for (size_t left = self->flight.length; left > 0; left--) {
        rf_ticket *ticket = g_queue_peek_head(&self->flight);
        if (!rf_channel_await(self->channel, ticket, error))
            return false;
        bool acknowledged = is_acknowledged(ticket);
        if (!acknowledged && !post_again(self, ticket->frame, error))
            return false;
        retire(self, acknowledged);
    }
    return true;
}

static bool await_oldest(rf_feeder *self, GError **error) {
    rf_ticket *ticket = g_queue_peek_head(&self->flight);
    if (!rf_channel_await(self->channel, ticket, error))
        return false;
    if (is_acknowledged(ticket)) {
        retire(self, true);
        return true;
    }
    g_autoptr(GError) refusal = NULL;
    if (rf_reply_check(ticket->reply, &refusal))
        return change_name(self, error);
    bool number_was_taken = refusal->code == RF_ERROR_CONFLICT && self->names_tried < MOST_NAMES &&
                            ask_next_seq(self, NULL) > self->next_seq - self->flight.length;
    if (number_was_taken)
        return change_name(self, error);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

static bool must_await(rf_feeder *self) {
    const rf_ticket *oldest = g_queue_peek_head(&self->flight);
    return oldest && (oldest->reply || self->flight.length >= MOST_PUTS_IN_FLIGHT ||
                      self->flight_bytes >= MOST_BYTES_IN_FLIGHT);
}

bool rf_feeder_put(rf_feeder *self, const rf_batch *batch, GError **error) {
    if (!post(self, batch, error))
        return false;
    while (must_await(self))
        if (!await_oldest(self, error))
            return give_up(self);
    return true;
}

bool rf_feeder_put_built(rf_feeder *self, rf_batch_builder *builder, GError **error) {
    const rf_batch *batch = rf_batch_builder_batch(builder);
    bool sent = !batch->rows || rf_feeder_put(self, batch, error);
    rf_batch_builder_empty(builder);
    return sent;
}

bool rf_feeder_finish(rf_feeder *self, GError **error) {
    while (self->flight.length)
        if (!await_oldest(self, error))
            return give_up(self);
    return true;
}

const json_t *rf_feeder_totals(const rf_feeder *self) {
    return self->totals;
}
