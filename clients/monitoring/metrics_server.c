#include "clients/monitoring/metrics_server.h"

#include "clients/connection/remote/channel.h"
#include "clients/http/http_library.h"
#include "clients/http/listener.h"
#include "clients/monitoring/prometheus.h"
#include "proto/wire/location.h"

/* Prometheus gives a scrape 10 s by default. */
enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 30, WAIT_SECONDS = 8 };

struct rf_metrics_server {
    rf_channel *channel;
    rf_http_library http;
    struct MHD_Daemon *daemon;
    uint16_t port;
};

static enum MHD_Result respond(const rf_metrics_server *self, struct MHD_Connection *peer,
                               unsigned status, const char *text) {
    struct MHD_Response *response =
        self->http.create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    self->http.add_response_header(response, "Content-Type",
                                   "text/plain; version=0.0.4; charset=utf-8");
    self->http.add_response_header(response, "X-Content-Type-Options", "nosniff");
    enum MHD_Result queued = self->http.queue_response(peer, status, response);
    self->http.destroy_response(response);
    return queued;
}

/* A web page can point a name of its own at 127.0.0.1, and would then be allowed to read this. */
static bool names_this_machine(const char *host) {
    return !host ||
           g_regex_match_simple("^(localhost|127\\.0\\.0\\.1)(:\\d+)?$", host, G_REGEX_CASELESS, 0);
}

static enum MHD_Result handle(void *data, struct MHD_Connection *peer, const char *path,
                              const char *method, G_GNUC_UNUSED const char *version,
                              G_GNUC_UNUSED const char *body, G_GNUC_UNUSED size_t *body_size,
                              G_GNUC_UNUSED void **state) {
    rf_metrics_server *self = data;
    if (!names_this_machine(self->http.lookup_connection_value(peer, MHD_HEADER_KIND, "Host")))
        return respond(self, peer, MHD_HTTP_FORBIDDEN, "Use 127.0.0.1 or localhost.\n");
    if (!g_str_equal(path, "/metrics"))
        return respond(self, peer, MHD_HTTP_NOT_FOUND, "The metrics are at /metrics.\n");
    if (!g_str_equal(method, "GET") && !g_str_equal(method, "HEAD"))
        return respond(self, peer, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");
    g_autoptr(json_t) status = rf_channel_call(self->channel, rf_prometheus_request(), NULL, NULL);
    if (!status)
        return respond(self, peer, MHD_HTTP_SERVICE_UNAVAILABLE, "The engine gave no status.\n");
    g_autofree char *text = rf_prometheus_text(status);
    return respond(self, peer, MHD_HTTP_OK, text);
}

rf_metrics_server *rf_metrics_server_new(const char *directory, uint16_t port, GError **error) {
    g_autoptr(rf_metrics_server) self = g_new0(rf_metrics_server, 1);
    self->port = port;
    g_autofree char *endpoint = rf_directory_endpoint(directory, RF_REQUESTS_SOCKET);
    if (!(self->channel = rf_channel_new(endpoint, NULL, NULL, error)) ||
        !rf_http_library_load(&self->http, error))
        return NULL;
    rf_channel_set_wait(self->channel, WAIT_SECONDS);
    int listener = rf_listen_on_loopback(&self->port, error);
    if (listener < 0)
        return NULL;
    self->daemon = self->http.start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, handle, self, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        IDLE_SECONDS, MHD_OPTION_END);
    if (self->daemon)
        return g_steal_pointer(&self);
    g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "the server of metrics did not start");
    return NULL;
}

void rf_metrics_server_free(rf_metrics_server *self) {
    if (!self)
        return;
    if (self->daemon)
        self->http.stop_daemon(self->daemon);
    rf_channel_free(self->channel);
    g_free(self);
}

char *rf_metrics_server_address(const rf_metrics_server *self) {
    return g_strdup_printf("http://127.0.0.1:%u/metrics", self->port);
}
