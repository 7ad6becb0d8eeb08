/* Replies and events are trees of Jansson values: built once, then written as msgpack or JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A number, or null for NAN and the infinities. */
static inline json_t *rf_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* NAN for anything but a number. */
static inline double rf_number_or_nan(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Where the environment has RIFFLE_STRICT, as it does in the tests, this ends the program. */
void rf_miss_field(const char *key, const char *place);

static inline json_t *rf_read_field(const json_t *map, const char *key, const char *place) {
    json_t *value = json_object_get(map, key);
    if (G_UNLIKELY(!value && json_is_object(map)))
        rf_miss_field(key, place);
    return value;
}

/* A field that the map always has, though it may be null. So a renamed field fails the tests of all
 * that read it. Null gives NAN, 0 or NULL, and so does a map that is itself null. */
#define rf_field_at(map, key) rf_read_field(map, key, G_STRLOC)
#define rf_number_at(map, key) rf_number_or_nan(rf_field_at(map, key))
#define rf_integer_at(map, key) json_integer_value(rf_field_at(map, key))
#define rf_string_at(map, key) json_string_value(rf_field_at(map, key))

/* The same for a field that the map may lack. */
#define rf_optional_field(map, key) json_object_get(map, key)
#define rf_optional_number(map, key) rf_number_or_nan(json_object_get(map, key))
#define rf_optional_integer(map, key) json_integer_value(json_object_get(map, key))
#define rf_optional_string(map, key) json_string_value(json_object_get(map, key))
