#include "tests/support/rig.h"

#include "proto/wire/codec.h"

rf_rig *rf_rig_new(void) {
    rf_rig *self = g_new0(rf_rig, 1);
    self->engine = rf_engine_new();
    self->now_ms = 1000000;
    self->records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return self;
}

void rf_rig_free(rf_rig *self) {
    if (!self)
        return;
    rf_engine_free(self->engine);
    g_ptr_array_unref(self->records);
    g_bytes_unref(self->snapshot);
    json_decref(self->reply);
    g_free(self);
}

G_GNUC_PRINTF(1, 0) static json_t *parse(const char *format, va_list arguments) {
    g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "'", '"');
    json_error_t error;
    json_t *document = json_loads(text, JSON_DECODE_ANY, &error);
    cr_assert(document, "%s in %s", error.text, text);
    return document;
}

json_t *rf_parse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *document = parse(format, arguments);
    va_end(arguments);
    return document;
}

json_t *rf_rig_send_frame(rf_rig *self, const void *frame, size_t length) {
    g_autoptr(rf_message) message = rf_message_new(frame, length);
    g_autoptr(GError) error = NULL;
    g_auto(rf_response) response = {0};
    rf_request *request = rf_message_request(message, NULL, &error);
    if (request) {
        request->lossy = self->lossy;
        response = rf_engine_handle(self->engine, request, self->now_ms);
    } else {
        response.reply = rf_refusal(error);
    }
    self->wrote = response.record != NULL;
    if (response.record)
        g_ptr_array_add(self->records, g_steal_pointer(&response.record));
    json_decref(self->reply);
    return self->reply = g_steal_pointer(&response.reply);
}

json_t *rf_rig_send(rf_rig *self, const json_t *request) {
    g_autoptr(GBytes) frame = rf_pack(request, NULL);
    return rf_rig_send_frame(self, g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
}

json_t *rf_rig_call(rf_rig *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(json_t) request = parse(format, arguments);
    va_end(arguments);
    json_t *reply = rf_rig_send(self, request);
    if (!rf_reply_check(reply, NULL))
        cr_assert_fail("%s: %s", json_dumps(request, 0), rf_string_at(reply, "message"));
    return reply;
}

void rf_rig_refuses(rf_rig *self, const char *request, const char *code, const char *words) {
    g_autoptr(json_t) parsed = rf_parse("%s", request);
    const json_t *reply = rf_rig_send(self, parsed);
    const char *message = rf_string_at(reply, "message");
    cr_assert(message, "%s was granted", request);
    cr_assert_str_eq(rf_string_at(reply, "error"), code, "%s: %s", request, message);
    cr_assert(strstr(message, words), "%s: %s", request, message);
    cr_assert_not(self->wrote, "%s", request);
}

static bool holds(const json_t *actual, const json_t *expected) {
    if (json_is_number(actual) && json_is_number(expected))
        return json_number_value(actual) == json_number_value(expected);
    if (!actual || json_typeof(actual) != json_typeof(expected) ||
        json_array_size(actual) != json_array_size(expected))
        return false;
    bool all = json_is_object(expected) || json_is_array(expected) || json_equal(actual, expected);
    for (size_t i = 0; i < json_array_size(expected); i++)
        all &= holds(json_array_get(actual, i), json_array_get(expected, i));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)expected, key, value)
        all &= holds(json_object_get(actual, key), value);
    return all;
}

void rf_assert_holds(const json_t *actual, const json_t *expected) {
    if (!holds(actual, expected))
        cr_assert_fail("expected %s\nin %s", json_dumps(expected, JSON_ENCODE_ANY),
                       json_dumps(actual, JSON_ENCODE_ANY));
}

void rf_rig_expect(rf_rig *self, const char *request, const char *expected) {
    g_autoptr(json_t) parsed = rf_parse("%s", expected);
    rf_assert_holds(rf_rig_call(self, "%s", request), parsed);
}

void rf_rig_snapshot(rf_rig *self) {
    GBytes *snapshot = rf_engine_snapshot(self->engine);
    if (snapshot) {
        g_bytes_unref(self->snapshot);
        self->snapshot = snapshot;
    }
}

void rf_rig_compact(rf_rig *self) {
    GBytes *image = rf_engine_compact(self->engine, self->now_ms);
    cr_assert(image);
    g_ptr_array_set_size(self->records, 0);
    g_ptr_array_add(self->records, image);
}

void rf_rig_restart(rf_rig *self) {
    rf_engine_free(self->engine);
    self->engine = rf_engine_new();
    for (size_t i = 0; i < self->records->len; i++) {
        size_t length;
        const void *record = g_bytes_get_data(self->records->pdata[i], &length);
        if (!rf_engine_recall(self->engine, record, length, NULL))
            cr_assert_fail("record %zu cannot be recalled", i + 1);
    }
    if (self->snapshot)
        rf_engine_restore(self->engine, self->snapshot);
}

rf_rig *rf_rig_with_pool(size_t modules) {
    rf_rig *self = rf_rig_new();
    rf_rig_call(self, "{'op': 'define', 'columns': [{'name': 'x', 'type': 'numeric'}], 'size': 'x',"
                      " 'goal': {'name': 'bug', 'classes': ['good', 'bad'], 'target': 'bad'}}");
    g_autoptr(GString) ids = g_string_new(NULL);
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (size_t i = 0; i < modules; i++) {
        g_string_append_printf(ids, "%s'm%zu'", i ? "," : "", i);
        g_string_append_printf(sizes, "%s%zu", i ? "," : "", i + 1);
    }
    rf_rig_call(self,
                "{'op': 'put', 'feed': 'pool', 'seq': 1, 'ids': [%s], 'columns': {'x': [%s]}}",
                ids->str, sizes->str);
    return self;
}
