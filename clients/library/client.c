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

/* Takes the error, and keeps the reply's text until the next call. */
static const char *text_of(riffle_client *client, const json_t *reply, GError *error) {
    free(client->reply);
    client->reply = rf_library_succeeded(error) ? json_dumps(reply, 0) : NULL;
    return client->reply;
}

const char *riffle_call(riffle_client *client, const char *request) {
    GError *error = NULL;
    g_autoptr(json_t) reply = call(client, request, &error);
    return text_of(client, reply, error);
}

/* Sends an operation whose one field is a forecast's name. `batch` may be NULL. */
static const char *call_on_forecast(riffle_client *client, const char *op, const char *field,
                                    const char *name, const rf_batch *batch) {
    GError *error = NULL;
    json_t *request = json_pack("{ss ss}", "op", op, field, name);
    if (!request)
        g_set_error(&error, RF_ERROR, RF_ERROR_INVALID, "a forecast needs a name, in UTF-8");
    g_autoptr(json_t) reply =
        request ? rf_channel_call(client->channel, request, batch, &error) : NULL;
    return text_of(client, reply, error);
}

bool riffle_forecast(riffle_client *client, const char *name) {
    return call_on_forecast(client, "forecast", "name", name, NULL);
}

const char *riffle_outcome(riffle_client *client, const char *forecast, const char *const *ids,
                           const double *defects, size_t count) {
    g_autofree rf_text *texts = g_new(rf_text, count + 1);
    for (size_t i = 0; i < count; i++)
        texts[i] = rf_text_of(ids[i] ? ids[i] : "");
    rf_batch batch = {.rows = count, .ids = texts, .details[RF_COUNTS].values = defects};
    return call_on_forecast(client, "outcome", "forecast", forecast, &batch);
}
