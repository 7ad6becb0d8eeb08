/* Where a module is, from any entry of a reply that has its `id`, `path` and `line`. */
#pragma once

#include "proto/document.h"

/* A module with no path of its own may well be named by one. */
static inline const char *rf_location_path(const json_t *module) {
    const char *path = rf_string_at(module, "path");
    return path ? path : rf_string_at(module, "id");
}

static inline long long rf_location_first_line(const json_t *module) {
    return MAX(rf_integer_at(module, "line"), 1);
}

/* "path:line: message", as a compiler writes it. The caller frees it. */
static inline char *rf_location_line(const json_t *module, const char *message) {
    return g_strdup_printf("%s:%lld: %s", rf_location_path(module), rf_location_first_line(module),
                           message);
}
