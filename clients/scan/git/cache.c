#include "clients/scan/git/cache.h"

#include <xxhash.h>

#include "engine/learning/codecs/bytes.h"

/* Entries that a scan did not use are kept for other branches and back-tests, until they outnumber
 * the used ones by this factor. */
enum { UNUSED_FACTOR = 4, ALIGNMENT = 8 };

typedef struct {
    rf_text value;
    bool used;
} entry;

struct rf_cache {
    char *path;
    char *loaded;
    GPtrArray *added;
    rf_names *keys;
    GArray *entries; /* by the key's number */
    size_t used_count;
    bool changed;
};

static uint64_t checksum(const char *bytes, size_t length) {
    return XXH3_64bits_withSeed(bytes, length, g_str_hash(RF_VERSION));
}

static entry *entry_for(rf_cache *self, rf_text key) {
    uint32_t number = rf_names_intern(self->keys, key);
    g_array_set_size(self->entries, rf_names_count(self->keys));
    return &g_array_index(self->entries, entry, number);
}

/* The bytes to skip at an offset, so that the value is aligned after its length. */
static size_t padding_at(size_t offset) {
    return -(offset + sizeof(uint32_t)) % ALIGNMENT;
}

static void load(rf_cache *self) {
    size_t length;
    if (!g_file_get_contents(self->path, &self->loaded, &length, NULL))
        return;
    rf_reader in = {self->loaded, length, false};
    uint64_t expected;
    RF_READ(&in, expected);
    if (expected != checksum(in.next, in.left))
        return;
    while (in.left && !in.failed) {
        rf_text key = rf_read_text(&in);
        rf_read_view(&in, padding_at(length - in.left));
        entry_for(self, key)->value = rf_read_text(&in);
    }
}

rf_cache *rf_cache_new(rf_cache_directory directory, const char *name) {
    rf_cache *self = g_new0(rf_cache, 1);
    self->added = g_ptr_array_new_with_free_func(g_free);
    self->keys = rf_names_new();
    self->entries = g_array_new(false, true, sizeof(entry));
    if (directory.path) {
        self->path = g_build_filename(directory.path, name, NULL);
        load(self);
    }
    if (directory.is_read_only)
        g_clear_pointer(&self->path, g_free);
    return self;
}

static void save(const rf_cache *self) {
    bool keeps_unused = self->entries->len <= (UNUSED_FACTOR + 1) * self->used_count;
    g_autoptr(GString) out = g_string_new(NULL);
    uint64_t sum = 0;
    RF_WRITE(out, sum);
    for (uint32_t i = 0; i < self->entries->len; i++) {
        const entry *item = &g_array_index(self->entries, entry, i);
        if (item->used || keeps_unused) {
            rf_write_text(out, rf_names_text(self->keys, i));
            rf_write(out, (char[ALIGNMENT]){0}, padding_at(out->len));
            rf_write_text(out, item->value);
        }
    }
    sum = checksum(out->str + sizeof sum, out->len - sizeof sum);
    memcpy(out->str, &sum, sizeof sum);
    g_autofree char *directory = g_path_get_dirname(self->path);
    g_mkdir_with_parents(directory, 0700);
    g_file_set_contents_full(self->path, out->str, (gssize)out->len, G_FILE_SET_CONTENTS_CONSISTENT,
                             0600, NULL);
}

void rf_cache_free(rf_cache *self) {
    if (!self)
        return;
    if (self->path && self->changed)
        save(self);
    g_array_unref(self->entries);
    rf_names_free(self->keys);
    g_ptr_array_unref(self->added);
    g_free(self->loaded);
    g_free(self->path);
    g_free(self);
}

static rf_text use(rf_cache *self, entry *item) {
    self->used_count += !item->used;
    item->used = true;
    return item->value;
}

rf_text rf_cache_find(rf_cache *self, const char *key) {
    uint32_t number = rf_names_find(self->keys, rf_text_of(key));
    return number == RF_NONE ? (rf_text){0}
                             : use(self, &g_array_index(self->entries, entry, number));
}

rf_text rf_cache_add(rf_cache *self, const char *key, const void *value, size_t length) {
    char *copy = length ? g_memdup2(value, length) : g_strdup("");
#pragma omp critical(rf_cache_add)
    {
        entry *item = entry_for(self, rf_text_of(key));
        item->value = (rf_text){copy, length};
        use(self, item);
        g_ptr_array_add(self->added, copy);
        self->changed = true;
    }
    return (rf_text){copy, length};
}

rf_cache_key rf_cache_key_of(const char *first, const char *second) {
    rf_cache_key key;
    g_stpcpy(g_stpcpy(g_stpcpy(key.text, first ? first : ""), " "), second ? second : "");
    return key;
}
