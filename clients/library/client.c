#include "client.h"

#include "proto/wire/location.h"

static GPrivate latest_error = G_PRIVATE_INIT((GDestroyNotify)g_error_free);

bool rf_library_succeeded(GError *error) {
    if (error)
        g_private_replace(&latest_error, error);
    return !error;
}

const char *riffle_error(void) {
    const GError *error = g_private_get(&latest_error);
    return error ? error->message : "";
}

const char *riffle_error_code(void) {
    const GError *error = g_private_get(&latest_error);
    return error ? rf_error_name(error) : "";
}

riffle_client *riffle_client_new(const char *place, const char *key_file) {
    g_autofree char *directory = rf_directory_locate(place);
    g_autofree char *local = rf_directory_endpoint(directory, RF_REQUESTS_SOCKET);
    GError *error = NULL;
    rf_channel *channel =
        rf_channel_new(place && strstr(place, "://") ? place : local, key_file, NULL, &error);
    if (!rf_library_succeeded(error))
        return NULL;
    riffle_client *client = g_new0(riffle_client, 1);
    client->channel = channel;
    return client;
}

void riffle_client_free(riffle_client *client) {
    if (!client)
        return;
    rf_channel_free(client->channel);
    free(client->reply);
    g_free(client);
}

void riffle_client_set_wait(riffle_client *client, double seconds) {
    rf_channel_set_wait(client->channel, seconds);
}

static json_t *call(riffle_client *client, const char *text, GError **error) {
    json_error_t cause;
    g_autoptr(json_t) request = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (json_is_object(request))
        return rf_channel_call(client->channel, json_incref(request), NULL, error);
    g_set_error(error, RF_ERROR, RF_ERROR_MALFORMED, "the request is not a JSON object: %s",
                request ? "it is an array" : cause.text);
    return NULL;
}

const char *riffle_call(riffle_client *client, const char *request) {
    GError *error = NULL;
    g_autoptr(json_t) reply = call(client, request, &error);
    free(client->reply);
    client->reply = rf_library_succeeded(error) ? json_dumps(reply, 0) : NULL;
    return client->reply;
}
