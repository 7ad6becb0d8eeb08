/* Results that were slow to get, by key, kept in a file from one scan to the next. */
#pragma once

#include "proto/error.h"
#include "proto/names.h"

typedef struct rf_cache rf_cache;

typedef struct {
    const char *path; /* or NULL */
    bool is_read_only;
} rf_cache_directory;

/* Loads the file `name` in `directory`. One that is absent, damaged or from another release of
 * riffle counts as empty. With no directory, nothing is loaded or saved. */
rf_cache *rf_cache_new(rf_cache_directory directory, const char *name);

/* Saves it first, if it has changed and can be written. */
void rf_cache_free(rf_cache *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_cache, rf_cache_free)

/* The value, which is aligned for any number and lasts as long as the cache; no `bytes` if there is
 * none. */
rf_text rf_cache_find(rf_cache *self, const char *key);

/* Returns the cache's copy of the value. Threads may add side by side. */
rf_text rf_cache_add(rf_cache *self, const char *key, const void *value, size_t length);

/* The key of two object ids, or of other short words. Either may be NULL. */
typedef struct {
    char text[160];
} rf_cache_key;
rf_cache_key rf_cache_key_of(const char *first, const char *second);
