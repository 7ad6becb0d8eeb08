#include "proto/error.h"

static const char *const NAMES[] = {
    [RF_ERROR_MALFORMED] = "malformed", [RF_ERROR_INVALID] = "invalid",
    [RF_ERROR_UNKNOWN] = "unknown",     [RF_ERROR_CONFLICT] = "conflict",
    [RF_ERROR_SEQUENCE] = "sequence",   [RF_ERROR_LIMIT] = "limit",
    [RF_ERROR_FORBIDDEN] = "forbidden", [RF_ERROR_STORAGE] = "storage",
    [RF_ERROR_DAMAGED] = "damaged",     [RF_ERROR_AWAY] = "away",
    [RF_ERROR_USAGE] = "usage",
};

GQuark rf_error_quark(void) {
    return g_quark_from_static_string("riffle");
}

const char *rf_error_name(const GError *error) {
    return NAMES[error->domain == RF_ERROR ? error->code : RF_ERROR_STORAGE];
}

rf_error_code rf_error_code_named(const char *name) {
    for (size_t code = 0; code < G_N_ELEMENTS(NAMES); code++)
        if (g_strcmp0(name, NAMES[code]) == 0)
            return code;
    return RF_ERROR_MALFORMED;
}
