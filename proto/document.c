#include "proto/document.h"

void rf_miss_field(const char *key, const char *place) {
    if (g_getenv("RIFFLE_STRICT"))
        g_error("%s reads the field \"%s\", which is not there", place, key);
}
