#include "clients/formats/reading/json_line.h"

#include "proto/document.h"
#include "proto/limits.h"

enum { DEEPEST = 16 };

typedef struct {
    const char *start, *end;
    char *at;
    GString *path;
    rf_member_taker *take;
    void *data;
} walk;

/* The next byte that is no space, or NUL at the end. */
static char peek(walk *self) {
    while (self->at < self->end && g_ascii_isspace(*self->at))
        self->at++;
    return self->at < self->end ? *self->at : '\0';
}

static bool expected(const walk *self, const char *what, GError **error) {
    return rf_fail(error, RF_ERROR_MALFORMED, "not one JSON object: expected %s at byte %td", what,
                   self->at - self->start + 1);
}

static bool skip(walk *self, char mark) {
    bool found = peek(self) == mark;
    self->at += found;
    return found;
}

static bool take_string(walk *self, rf_text *text, GError **error) {
    if (!skip(self, '"'))
        return expected(self, "a name in quotes", error);
    char *first = self->at;
    bool escaped = false;
    for (; self->at < self->end && *self->at != '"'; self->at++) {
        escaped |= *self->at == '\\';
        self->at += *self->at == '\\' && self->at + 1 < self->end;
    }
    *text = (rf_text){first, self->at - first};
    if (!skip(self, '"'))
        return expected(self, "a closing quote", error);
    if (!escaped)
        return true;
    json_error_t cause;
    g_autoptr(json_t) string = json_loadb(first - 1, text->length + 2, JSON_DECODE_ANY, &cause);
    if (!string)
        return rf_fail(error, RF_ERROR_MALFORMED, "%s", cause.text);
    text->length = json_string_length(string);
    memcpy(first, json_string_value(string), text->length);
    return true;
}

static bool take_list(walk *self, GError **error) {
    json_error_t cause;
    g_autoptr(json_t) list =
        json_loadb(self->at, self->end - self->at, JSON_DISABLE_EOF_CHECK, &cause);
    self->at += list ? cause.position : 0;
    return list || rf_fail(error, RF_ERROR_MALFORMED, "%s", cause.text);
}

static bool take_object(walk *self, int depth, GError **error);

static bool take_value(walk *self, int depth, GError **error) {
    rf_text key = {self->path->str, self->path->len};
    char first = peek(self);
    rf_text value = {self->at, 0};
    if (first == '{') {
        g_string_append_c(self->path, '.');
        return take_object(self, depth + 1, error);
    }
    if (first == '"')
        return take_string(self, &value, error) &&
               self->take(self->data, key, value, RF_JSON_STRING, error);
    if (first == '[')
        return take_list(self, error) && self->take(self->data, key, value, RF_JSON_LIST, error);
    /* Python writes NaN and Infinity bare, so any word passes here, and its column judges it. */
    while (self->at < self->end &&
           (g_ascii_isalnum(*self->at) || *self->at == '.' || *self->at == '-' || *self->at == '+'))
        self->at++;
    value.length = self->at - value.bytes;
    if (value.length == 0)
        return expected(self, "a value", error);
    bool is_null = (value.length == 4 && memcmp(value.bytes, "null", 4) == 0) ||
                   (value.length == 3 && memcmp(value.bytes, "NaN", 3) == 0);
    return self->take(self->data, key, value, is_null ? RF_JSON_NULL : RF_JSON_BARE, error);
}

static bool take_object(walk *self, int depth, GError **error) {
    size_t outer = self->path->len;
    if (depth > DEEPEST || outer > RF_MAX_NAME_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT, "objects nest too deep, or their names are too long");
    if (!skip(self, '{'))
        return expected(self, "{", error);
    if (skip(self, '}'))
        return true;
    do {
        rf_text key;
        if (!take_string(self, &key, error))
            return false;
        g_string_append_len(g_string_truncate(self->path, outer), key.bytes, (gssize)key.length);
        if (!skip(self, ':'))
            return expected(self, "a colon", error);
        if (!take_value(self, depth, error))
            return false;
    } while (skip(self, ','));
    return skip(self, '}') || expected(self, "a comma or }", error);
}

bool rf_json_line_walk(rf_text line, GString *path, rf_member_taker *take, void *data,
                       GError **error) {
    walk self = {
        line.bytes, line.bytes + line.length, (char *)line.bytes, g_string_truncate(path, 0), take,
        data};
    if (!take_object(&self, 0, error))
        return false;
    peek(&self);
    return self.at == self.end || expected(&self, "the end of the line", error);
}
