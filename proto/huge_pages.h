/* Large tables fill several times faster in huge pages of memory, as each page costs a fault. */
#pragma once

#include <glib.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum { RF_HUGE_PAGE_BYTES = 2 << 20 };

/* Only advice, on an allocation from GLib. It does nothing for a small one. */
static inline void rf_prefer_huge_pages(void *allocation) {
    size_t bytes = malloc_usable_size(allocation);
    size_t into_page = (uintptr_t)allocation % 4096;
    if (bytes >= RF_HUGE_PAGE_BYTES)
        madvise((char *)allocation - into_page, bytes + into_page, MADV_HUGEPAGE);
}

/* Makes room in an array for so many items in all, in huge pages if that is many more than now. */
static inline void rf_expect_items(GArray *array, size_t count) {
    enum { MANY = 256 };
    guint length = array->len;
    if (count < length + MANY)
        return;
    rf_prefer_huge_pages(g_array_set_size(array, count)->data);
    g_array_set_size(array, length);
}
