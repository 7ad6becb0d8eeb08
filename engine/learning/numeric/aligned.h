/* Arrays that start on a cache line, so that no vector in them straddles two. */
#pragma once

#include <glib.h>

/* Moves the first `kept` items to a new array of `count`, whose other items are not set. `array`
 * may be NULL, and the result never is. Free it with g_aligned_free. */
static inline void *rf_aligned_resize(void *array, size_t kept, size_t count, size_t item_bytes) {
    void *resized = g_aligned_alloc(MAX(count, 1), item_bytes, 64);
    if (kept)
        memcpy(resized, array, kept * item_bytes);
    g_aligned_free(array);
    return resized;
}
