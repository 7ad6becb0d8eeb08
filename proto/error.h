/* The one way to report failure: a GError in the RF_ERROR domain, whose code has a wire name. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define RF_ERROR (rf_error_quark())

typedef enum {
    RF_ERROR_MALFORMED, /* not a request, or not the file format that it claims to be */
    RF_ERROR_INVALID,   /* well formed, with a wrong type or value */
    RF_ERROR_UNKNOWN,   /* names an operation, column, class or id that does not exist */
    RF_ERROR_CONFLICT,  /* contradicts what the project already holds */
    RF_ERROR_SEQUENCE,  /* a put skips a number */
    RF_ERROR_LIMIT,     /* past a limit of proto/limits.h */
    RF_ERROR_FORBIDDEN, /* the caller's key does not allow it */
    RF_ERROR_STORAGE,   /* a read or a write failed */
    RF_ERROR_DAMAGED,   /* the store does not hold what was written */
    RF_ERROR_AWAY,      /* no reply came in time */
    RF_ERROR_USAGE,     /* a wrong command line */
} rf_error_code;

GQuark rf_error_quark(void);

/* Sets `error`. Its value is false, so that a function can end with `return rf_fail(...)`. */
#define rf_fail(error, code, ...) (g_set_error(error, RF_ERROR, code, __VA_ARGS__), false)

/* The wire name of an error. One from another domain is a failure of storage. */
const char *rf_error_name(const GError *error);
rf_error_code rf_error_code_named(const char *name);
