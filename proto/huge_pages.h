/* Large tables fill several times faster in huge pages of memory, as each page costs a fault. */
#pragma once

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
