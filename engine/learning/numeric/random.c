#include "engine/learning/numeric/random.h"

#include <Random123/philox.h>
#include <glib.h>

uint64_t rf_random_bits(rf_random *self) {
    philox2x64_ctr_t counter = {{self->counter++, self->stream}};
    return philox2x64(counter, (philox2x64_key_t){{self->seed}}).v[0];
}

double rf_random_unit(rf_random *self) {
    return (double)(rf_random_bits(self) >> 11) * 0x1p-53;
}

size_t rf_random_below(rf_random *self, size_t bound) {
    return (size_t)((unsigned __int128)rf_random_bits(self) * bound >> 64);
}

void rf_random_shuffle(rf_random *self, uint32_t *items, size_t count) {
    for (size_t i = count; i > 1; i--) {
        size_t other = rf_random_below(self, i);
        uint32_t item = items[other];
        items[other] = items[i - 1];
        items[i - 1] = item;
    }
}

void rf_random_sample(rf_random *self, size_t bound, size_t count, uint32_t *picks) {
    g_assert(count <= bound);
    /* Floyd's algorithm. Keys are offset by one, as GLib reserves the hash 0. */
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        size_t last = bound - count + i;
        size_t pick = rf_random_below(self, last + 1);
        if (!g_hash_table_add(taken, GSIZE_TO_POINTER(pick + 1))) {
            pick = last;
            g_hash_table_add(taken, GSIZE_TO_POINTER(pick + 1));
        }
        picks[i] = pick;
    }
    rf_random_shuffle(self, picks, count);
}
