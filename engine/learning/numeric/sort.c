/* An entry is half of a value's key above the value's position. The keys' upper halves nearly
 * always settle the order, so the lower halves are sorted only within the runs that need it. */
#include "engine/learning/numeric/sort.h"

#include <glib.h>

#include "engine/learning/numeric/elementary.h"

enum { FEW_ENTRIES = 48, DIGIT_BITS = 8, DIGITS = 4, RADIX = 1 << DIGIT_BITS };

/* An integer that orders as the value does. */
static inline uint64_t key_of(double value) {
    uint64_t bits = rf_bits_of(value + 0.0);
    uint64_t flips = (uint64_t)((int64_t)bits >> 63) | (UINT64_C(1) << 63);
    return isnan(value) ? UINT64_MAX : bits ^ flips;
}

static inline size_t digit_of(uint64_t entry, size_t place) {
    return (entry >> (32 + place * DIGIT_BITS)) % RADIX;
}

static void sort_by_insertion(uint64_t *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1] > entry; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_entries(uint64_t *entries, uint64_t *spare, size_t count) {
    if (count <= FEW_ENTRIES) {
        sort_by_insertion(entries, count);
        return;
    }
    uint32_t tallies[DIGITS][RADIX] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t place = 0; place < DIGITS; place++)
            tallies[place][digit_of(entries[i], place)]++;
    uint64_t *from = entries;
    for (size_t place = 0; place < DIGITS; place++) {
        uint32_t *next = tallies[place];
        if (next[digit_of(from[0], place)] == count)
            continue;
        for (uint32_t digit = 0, start = 0; digit < RADIX; digit++) {
            start += next[digit];
            next[digit] = start - next[digit];
        }
        uint64_t *to = from == entries ? spare : entries;
        for (size_t i = 0; i < count; i++)
            to[next[digit_of(from[i], place)]++] = from[i];
        from = to;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

/* Sorts, by the keys' lower halves, the run of equal upper halves that holds `inside`. Returns the
 * run's end. */
static size_t settle_run(const double *values, uint64_t *entries, uint64_t *spare, size_t count,
                         size_t inside) {
    uint64_t upper = entries[inside] >> 32;
    size_t first = inside;
    while (first > 0 && entries[first - 1] >> 32 == upper)
        first--;
    size_t end = first;
    for (; end < count && entries[end] >> 32 == upper; end++) {
        uint32_t position = (uint32_t)entries[end];
        entries[end] = key_of(values[position]) << 32 | position;
    }
    sort_entries(entries + first, spare, end - first);
    return end;
}

size_t rf_argsort(const double *values, size_t count, uint32_t *order) {
    g_assert(count <= UINT32_MAX);
    g_autofree uint64_t *entries = g_new(uint64_t, 2 * count + 1);
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i] = key_of(values[i]) >> 32 << 32 | i;
        known += !isnan(values[i]);
    }
    sort_entries(entries, entries + count, count);
    for (size_t i = 1; i < known; i++)
        if (values[(uint32_t)entries[i]] < values[(uint32_t)entries[i - 1]])
            i = settle_run(values, entries, entries + count, count, i);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)entries[i];
    return known;
}

size_t rf_sort(double *values, size_t count) {
    g_autofree uint32_t *order = g_new(uint32_t, count + 1);
    g_autofree double *unsorted = g_memdup2(values, count * sizeof *values);
    size_t known = rf_argsort(values, count, order);
    for (size_t i = 0; i < count; i++)
        values[i] = unsorted[order[i]];
    return known;
}
