#include "proto/wire/key.h"

#include <zmq.h>

bool rf_key_generate(rf_key *self, GError **error) {
    *self = (rf_key){0};
    return zmq_curve_keypair(self->public, self->secret) == 0 ||
           rf_fail(error, RF_ERROR_INVALID, "this ZeroMQ was built without CURVE");
}

json_t *rf_key_document(const rf_key *self) {
    return json_pack("{ss ss ss*}", "public", self->public, "secret", self->secret, "server",
                     *self->server ? self->server : NULL);
}

static bool read_part(char *part, const json_t *document, const char *name) {
    const char *text = rf_optional_string(document, name);
    uint8_t bytes[RF_KEY_BYTES];
    return text && g_strlcpy(part, text, RF_KEY_CHARACTERS + 1) == RF_KEY_CHARACTERS &&
           g_str_is_ascii(text) && zmq_z85_decode(bytes, text);
}

bool rf_key_from_document(rf_key *self, const json_t *document) {
    *self = (rf_key){0};
    return read_part(self->public, document, "public") &&
           read_part(self->secret, document, "secret") &&
           (!json_object_get(document, "server") || read_part(self->server, document, "server"));
}

bool rf_key_load(rf_key *self, const char *path, GError **error) {
    json_error_t cause;
    g_autoptr(json_t) document = json_load_file(path, 0, &cause);
    if (!document && json_error_code(&cause) == json_error_cannot_open_file)
        return rf_fail(error, RF_ERROR_STORAGE, "%s", cause.text);
    return (rf_key_from_document(self, document) && *self->server) ||
           rf_fail(error, RF_ERROR_MALFORMED, "%s is not a key file from `riffle key add`", path);
}

char *rf_key_holder(const char *path) {
    /* A pipe can be read only once, and the key itself matters more. */
    g_autoptr(json_t) document =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, NULL) : NULL;
    return g_strdup(rf_optional_string(document, "name"));
}

bool rf_secret_save(const json_t *document, const char *path, GError **error) {
    g_autofree char *text = json_dumps(document, JSON_INDENT(2));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return g_file_set_contents_full(
        path, lines, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}
