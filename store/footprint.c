#include "store/footprint.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_RESIDENT_BYTES = 2 << 20 };

void rf_footprint_add(rf_footprint *self, const void *bytes, size_t length) {
    uintptr_t low = (uintptr_t)bytes, high = low + length;
    self->low = self->bytes ? MIN(self->low, low) : low;
    self->high = self->bytes ? MAX(self->high, high) : high;
    self->bytes += length;
    if (self->bytes >= MOST_RESIDENT_BYTES)
        rf_footprint_clear(self);
}

void rf_footprint_clear(rf_footprint *self) {
    uintptr_t low = self->low - self->low % getpagesize();
    if (self->bytes)
        madvise((void *)low, self->high - low, MADV_DONTNEED);
    self->bytes = 0;
}
