/* The outlines of versions of files. Each content is read, and parsed, once. */
#pragma once

#include "clients/scan/git/changes.h"
#include "clients/scan/outline/outline.h"
#include "clients/scan/past/sources.h"

typedef struct {
    uint32_t path;
    const rf_source_path *source;
    const char *blob;
    bool is_latest; /* it is the scanned commit's; these stand before all others */
    rf_file_kind kind;
    const rf_outline *outline; /* of RF_CODE; it lasts as long as the cache */
} rf_content;

rf_cache *rf_contents_cache_new(rf_cache_directory directory);

/* Sets the kind and the outline of each, and counts the contents that were not in the cache. */
bool rf_contents_find(const rf_git_access *access, rf_cache *cache, rf_content *contents,
                      size_t count, size_t *parsed, GError **error);
