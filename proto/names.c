#include "proto/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "proto/huge_pages.h"

enum { LOOKAHEAD = 32, JOINED_AT_MOST = 12 };

typedef struct {
    uint32_t hash;
    uint32_t number_plus_one; /* 0 marks an empty slot */
} slot;

/* Open addressing, at most two thirds full. A GHashTable would cost an allocation for each name and
 * could not be filled lazily, and a project may hold ten million ids. */
typedef struct {
    slot *slots;
    size_t mask;
    size_t indexed;
} name_index;

struct rf_names {
    char *bytes;
    size_t byte_capacity;
    size_t *starts; /* one more than there are names */
    size_t count, capacity;
    name_index *index; /* a cache, brought up to date by look-ups */
};

rf_names *rf_names_new(void) {
    rf_names *self = g_new0(rf_names, 1);
    self->starts = g_new0(size_t, 1);
    self->index = g_new0(name_index, 1);
    self->index->mask = 15;
    self->index->slots = g_new0(slot, self->index->mask + 1);
    return self;
}

void rf_names_free(rf_names *self) {
    if (!self)
        return;
    g_free(self->index->slots);
    g_free(self->index);
    g_free(self->starts);
    g_free(self->bytes);
    g_free(self);
}

size_t rf_names_count(const rf_names *self) {
    return self->count;
}

const char *rf_names_get(const rf_names *self, uint32_t number) {
    return self->bytes + self->starts[number];
}

rf_text rf_names_text(const rf_names *self, uint32_t number) {
    return (rf_text){rf_names_get(self, number),
                     self->starts[number + 1] - self->starts[number] - 1};
}

static uint32_t hash_of(rf_text name) {
    return (uint32_t)XXH3_64bits(name.bytes, name.length);
}

static void place(name_index *index, slot entry) {
    size_t at = entry.hash & index->mask;
    while (index->slots[at].number_plus_one)
        at = (at + 1) & index->mask;
    index->slots[at] = entry;
}

static void make_room(name_index *index, size_t count) {
    size_t old_size = index->mask + 1;
    size_t size = old_size;
    while (count * 3 > size * 2)
        size *= 2;
    if (size == old_size)
        return;
    g_autofree slot *old = index->slots;
    index->slots = g_new(slot, size);
    rf_prefer_huge_pages(index->slots);
    memset(index->slots, 0, size * sizeof(slot));
    index->mask = size - 1;
    /* Which slots are taken cannot be predicted, so those are first gathered with no branch. */
    size_t taken = 0;
    for (size_t at = 0; at < old_size; at++) {
        old[taken] = old[at];
        taken += old[at].number_plus_one != 0;
    }
    for (size_t at = 0; at < taken; at++)
        place(index, old[at]);
}

static void update_index(const rf_names *self) {
    name_index *index = self->index;
    make_room(index, self->count);
    while (index->indexed < self->count) {
        slot entries[LOOKAHEAD];
        size_t count = MIN((size_t)LOOKAHEAD, self->count - index->indexed);
        for (size_t i = 0; i < count; i++) {
            uint32_t number = index->indexed++;
            entries[i] = (slot){hash_of(rf_names_text(self, number)), number + 1};
            __builtin_prefetch(&index->slots[entries[i].hash & index->mask]);
        }
        for (size_t i = 0; i < count; i++)
            place(index, entries[i]);
    }
}

static uint32_t probe(const rf_names *self, rf_text name, uint32_t hash) {
    const name_index *index = self->index;
    for (size_t at = hash & index->mask; index->slots[at].number_plus_one;
         at = (at + 1) & index->mask) {
        if (index->slots[at].hash != hash)
            continue;
        uint32_t number = index->slots[at].number_plus_one - 1;
        if (rf_text_equal(rf_names_text(self, number), name))
            return number;
    }
    return RF_NONE;
}

uint32_t rf_names_find(const rf_names *self, rf_text name) {
    update_index(self);
    return probe(self, name, hash_of(name));
}

void rf_names_find_all(const rf_names *self, const rf_text *names, size_t count,
                       uint32_t *numbers) {
    update_index(self);
    for (size_t first = 0; first < count; first += LOOKAHEAD) {
        size_t end = MIN(first + LOOKAHEAD, count);
        for (size_t i = first; i < end; i++) {
            numbers[i] = hash_of(names[i]);
            __builtin_prefetch(&self->index->slots[numbers[i] & self->index->mask]);
        }
        for (size_t i = first; i < end; i++)
            numbers[i] = probe(self, names[i], numbers[i]);
    }
}

uint32_t rf_names_append(rf_names *self, rf_text name) {
    size_t start = self->starts[self->count];
    size_t end = start + name.length + 1;
    if (end > self->byte_capacity) {
        self->byte_capacity = end * 2;
        self->bytes = g_realloc(self->bytes, self->byte_capacity);
        rf_prefer_huge_pages(self->bytes);
    }
    if (self->count == self->capacity) {
        self->capacity = self->capacity * 2 + 8;
        self->starts = g_renew(size_t, self->starts, self->capacity + 1);
        rf_prefer_huge_pages(self->starts);
    }
    memcpy(self->bytes + start, name.bytes, name.length);
    self->bytes[end - 1] = '\0';
    self->starts[self->count + 1] = end;
    return self->count++;
}

uint32_t rf_names_intern(rf_names *self, rf_text name) {
    if (self->index->indexed < self->count)
        update_index(self);
    uint32_t hash = hash_of(name);
    uint32_t number = probe(self, name, hash);
    if (number != RF_NONE)
        return number;
    number = rf_names_append(self, name);
    make_room(self->index, self->count);
    place(self->index, (slot){hash, number + 1});
    self->index->indexed++;
    return number;
}

char *rf_names_join(const rf_names *self) {
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < MIN(self->count, (size_t)JOINED_AT_MOST); i++)
        g_string_append_printf(joined, "%s%s", i ? ", " : "", rf_names_get(self, i));
    if (self->count > JOINED_AT_MOST)
        g_string_append_printf(joined, " and %zu more", self->count - JOINED_AT_MOST);
    return g_string_free(joined, false);
}

size_t rf_first_repeat(const rf_text *texts, size_t count) {
    size_t mask = ((size_t)1 << g_bit_storage(count * 2)) - 1;
    g_autofree slot *slots = g_new0(slot, mask + 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = hash_of(texts[i]);
        size_t at = hash & mask;
        for (; slots[at].number_plus_one; at = (at + 1) & mask)
            if (slots[at].hash == hash &&
                rf_text_equal(texts[slots[at].number_plus_one - 1], texts[i]))
                return i;
        slots[at] = (slot){hash, i + 1};
    }
    return count;
}
