#include "clients/connection/connection.h"

#include "clients/connection/feeder.h"
#include "engine/project/server/directory.h"
#include "engine/project/server/project.h"

/* So long may a group of puts keep other commands waiting. */
enum { GROUP_US = 30000 };

struct rf_connection {
    rf_channel *channel;
    char *directory;     /* NULL with an endpoint */
    rf_project *project; /* NULL unless the latest requests were answered in this process */
};

static bool has_no_server(void *data) {
    rf_connection *self = data;
    if (!rf_directory_is_served(self->directory))
        return true;
    g_clear_pointer(&self->project, rf_project_free);
    return false;
}

static size_t answer_here(void *data, const GPtrArray *tickets, GError **error) {
    rf_connection *self = data;
    if (!self->project)
        self->project = rf_project_new(self->directory);
    if (!rf_project_begin(self->project, error))
        return 0;
    g_autofree rf_exchange *exchanges = g_new0(rf_exchange, tickets->len);
    gint64 end_us = g_get_monotonic_time() + GROUP_US;
    size_t count = 0;
    do {
        GBytes *frame = ((rf_ticket *)tickets->pdata[count])->frame;
        rf_exchange *exchange = &exchanges[count++];
        exchange->message = rf_message_new(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
        rf_exchange_admit(exchange, RF_OWNER, false);
        if (exchange->request && exchange->feeds)
            exchange->request->is_in_flood = tickets->len > 1;
        rf_project_handle(self->project, exchange);
    } while (count < tickets->len && g_get_monotonic_time() < end_us);
    json_decref(rf_project_commit(self->project));
    for (size_t i = 0; i < count; i++) {
        ((rf_ticket *)tickets->pdata[i])->reply = json_incref(exchanges[i].reply);
        rf_exchange_clear(&exchanges[i]);
    }
    return count;
}

static rf_channel *open_directory(rf_connection *self, const rf_address *address, GError **error) {
    if (address->key_file) {
        g_set_error(error, RF_ERROR, RF_ERROR_USAGE, "--key goes with --connect");
        return NULL;
    }
    self->directory = rf_directory_locate(address->directory);
    if (!rf_directory_require(self->directory, address->creates, error))
        return NULL;
    g_autofree char *endpoint = rf_directory_endpoint(self->directory, RF_REQUESTS_SOCKET);
    return rf_channel_new(endpoint, NULL, &(rf_stand_in){self, has_no_server, answer_here}, error);
}

rf_connection *rf_connection_new(const rf_address *address, GError **error) {
    g_autoptr(rf_connection) self = g_new0(rf_connection, 1);
    self->channel = address->endpoint
                        ? rf_channel_new(address->endpoint, address->key_file, NULL, error)
                        : open_directory(self, address, error);
    return self->channel ? g_steal_pointer(&self) : NULL;
}

void rf_connection_free(rf_connection *self) {
    if (!self)
        return;
    if (self->project && has_no_server(self))
        json_decref(rf_project_tidy(self->project));
    rf_project_free(self->project);
    rf_channel_free(self->channel);
    g_free(self->directory);
    g_free(self);
}

void rf_connection_set_patience(rf_connection *self, int wait_ms) {
    rf_channel_set_wait(self->channel, wait_ms / 1000.0);
}

json_t *rf_connection_call(rf_connection *self, json_t *request, const rf_batch *batch,
                           GError **error) {
    return rf_channel_call(self->channel, request, batch, error);
}

bool rf_connection_send(rf_connection *self, json_t *request, const rf_batch *batch,
                        GError **error) {
    g_autoptr(json_t) reply = rf_connection_call(self, request, batch, error);
    return reply != NULL;
}

json_t *rf_connection_events(rf_connection *self, uint64_t after, int wait_ms, GError **error) {
    return rf_channel_events(self->channel, after, wait_ms, error);
}

rf_feeder *rf_feeder_new(rf_connection *connection, const char *feed, const char *role,
                         GError **error) {
    return rf_feeder_on(connection->channel, feed, role, error);
}
