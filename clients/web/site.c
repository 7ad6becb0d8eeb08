#include "clients/web/site.h"

#include "clients/http/http_library.h"
#include "clients/http/listener.h"
#include "clients/web/assets.h"
#include "clients/web/guard.h"

enum { MOST_BODY_BYTES = 64 << 10, MOST_CONNECTIONS = 256, IDLE_SECONDS = 30 };

struct rf_site {
    rf_api *api;
    rf_http_library http;
    struct MHD_Daemon *daemon;
    rf_token token;
    uint16_t port;
};

typedef struct {
    unsigned status;
    const char *type;
    char *body; /* owned */
} response;

static const char *const HEADERS[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

static const char *const TYPES[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static response plain(unsigned status, const char *text) {
    return (response){status, "text/plain; charset=utf-8", g_strconcat(text, "\n", NULL)};
}

static enum MHD_Result send_response(const rf_site *self, struct MHD_Connection *peer,
                                     response reply) {
    struct MHD_Response *message = self->http.create_response_from_buffer(
        strlen(reply.body), reply.body, MHD_RESPMEM_MUST_FREE);
    self->http.add_response_header(message, "Content-Type", reply.type);
    for (size_t h = 0; h < G_N_ELEMENTS(HEADERS); h++)
        self->http.add_response_header(message, HEADERS[h][0], HEADERS[h][1]);
    enum MHD_Result result = self->http.queue_response(peer, reply.status, message);
    self->http.destroy_response(message);
    return result;
}

static response serve_asset(const rf_site *self, const char *name) {
    const rf_asset *asset = RF_ASSETS;
    while (asset->name && !g_str_equal(asset->name, name))
        asset++;
    for (size_t t = 0; asset->name && t < G_N_ELEMENTS(TYPES); t++) {
        if (g_str_has_suffix(name, TYPES[t][0])) {
            GString *text = g_string_new(asset->text);
            g_string_replace(text, "{token}", self->token.text, 0);
            return (response){MHD_HTTP_OK, TYPES[t][1], g_string_free(text, false)};
        }
    }
    return plain(MHD_HTTP_NOT_FOUND, "There is no such file.");
}

static response serve_api(const rf_site *self, const char *name, const GString *body) {
    if (body->len > MOST_BODY_BYTES)
        return plain(MHD_HTTP_CONTENT_TOO_LARGE, "The request is too large.");
    g_autoptr(json_t) fields = json_loadb(body->str, body->len, 0, NULL);
    if (!json_is_object(fields))
        return plain(MHD_HTTP_BAD_REQUEST, "The request is not a JSON object.");
    g_autoptr(GError) error = NULL;
    char *reply = rf_api_call(self->api, name, fields, &error);
    if (reply)
        return (response){MHD_HTTP_OK, "application/json", reply};
    bool away = g_error_matches(error, RF_ERROR, RF_ERROR_AWAY);
    return plain(away ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_BAD_REQUEST, error->message);
}

/* The address that people open has the token in its query. All that the page loads has it as the
 * first step of the path, which relative addresses inherit: a cookie would go to other ports too.
 * This is the rest of the path, or NULL without the token. */
static const char *admit(const rf_site *self, struct MHD_Connection *peer, const char *url) {
    const char *host = self->http.lookup_connection_value(peer, MHD_HEADER_KIND, "Host");
    const char *origin = self->http.lookup_connection_value(peer, MHD_HEADER_KIND, "Origin");
    const char *token = self->http.lookup_connection_value(peer, MHD_GET_ARGUMENT_KIND, "token");
    if (*url != '/' || !rf_is_own_origin(host, origin))
        return NULL;
    if (!url[1])
        return rf_token_starts(&self->token, token, '\0') ? "index.html" : NULL;
    return rf_token_starts(&self->token, url + 1, '/') ? url + RF_TOKEN_LENGTH + 2 : NULL;
}

/* It is called for the headers, for each piece of the body, and once more at the end. */
static enum MHD_Result handle(void *site, struct MHD_Connection *peer, const char *url,
                              const char *method, G_GNUC_UNUSED const char *version,
                              const char *piece, size_t *piece_size, void **state) {
    const rf_site *self = site;
    const char *path = admit(self, peer, url);
    if (!path)
        return send_response(self, peer,
                             plain(MHD_HTTP_FORBIDDEN, "Open the whole address that `riffle web` "
                                                       "printed. It is new at every start."));
    GString *body = *state;
    if (!body) {
        *state = g_string_new(NULL);
        return MHD_YES;
    }
    if (*piece_size) {
        if (body->len <= MOST_BODY_BYTES)
            g_string_append_len(body, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    bool is_api = g_str_has_prefix(path, "api/");
    if (!g_str_equal(method, is_api ? "POST" : "GET"))
        return send_response(self, peer, plain(MHD_HTTP_METHOD_NOT_ALLOWED, "Wrong method."));
    return send_response(self, peer,
                         is_api ? serve_api(self, path + strlen("api/"), body)
                                : serve_asset(self, path));
}

static void forget_body(G_GNUC_UNUSED void *site, G_GNUC_UNUSED struct MHD_Connection *peer,
                        void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode cause) {
    if (*state)
        g_string_free(g_steal_pointer(state), true);
}

rf_site *rf_site_new(rf_api *api, uint16_t port, GError **error) {
    g_autoptr(rf_site) self = g_new(rf_site, 1);
    *self = (rf_site){.api = api, .token = rf_token_draw(), .port = port};
    int listener =
        rf_http_library_load(&self->http, error) ? rf_listen_on_loopback(&self->port, error) : -1;
    if (listener < 0)
        return NULL;
    /* With a thread for each connection, a call that waits for the engine holds up no file. */
    self->daemon = self->http.start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL, NULL, handle, self,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, forget_body, NULL,
        MHD_OPTION_END);
    if (!self->daemon) {
        g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "the HTTP server did not start");
        return NULL;
    }
    return g_steal_pointer(&self);
}

void rf_site_free(rf_site *self) {
    if (self && self->daemon)
        self->http.stop_daemon(self->daemon);
    g_free(self);
}

char *rf_site_address(const rf_site *self) {
    return g_strdup_printf("http://127.0.0.1:%u/?token=%s", self->port, self->token.text);
}
