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

/* The number under `key`, or NAN if it is null or absent. */
static inline double rf_number_at(const json_t *map, const char *key) {
    const json_t *value = json_object_get(map, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The integer under `key`, or 0. */
static inline long long rf_integer_at(const json_t *map, const char *key) {
    return json_integer_value(json_object_get(map, key));
}

/* The string under `key`, or NULL. */
static inline const char *rf_string_at(const json_t *map, const char *key) {
    return json_string_value(json_object_get(map, key));
}
