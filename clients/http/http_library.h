/* libmicrohttpd, loaded on demand. Linking it would make every command load and start GnuTLS. */
#pragma once

#include <microhttpd.h>

#include "proto/error.h"

#define RF_HTTP_FUNCTIONS(EACH)       \
    EACH(start_daemon)                \
    EACH(stop_daemon)                 \
    EACH(lookup_connection_value)     \
    EACH(create_response_from_buffer) \
    EACH(add_response_header)         \
    EACH(queue_response)              \
    EACH(destroy_response)

/* Each member is the library's function of that name after "MHD_". */
typedef struct {
#define RF_HTTP_MEMBER(name) __typeof__(MHD_##name) *(name);
    RF_HTTP_FUNCTIONS(RF_HTTP_MEMBER)
} rf_http_library;

bool rf_http_library_load(rf_http_library *self, GError **error);
