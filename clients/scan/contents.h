/* The measures of files' contents. Each content is read, and parsed, once. */
#pragma once

#include "clients/scan/cache.h"
#include "clients/scan/jobs.h"
#include "clients/scan/parsers.h"

typedef struct {
    double measures[RF_CONTENT_MEASURE_COUNT]; /* NAN where the parser has nothing to say */
    uint64_t kind; /* an rf_file_kind, wide enough to leave no padding */
} rf_content;

/* Names a file's content, and all else that its measures depend on. The caller frees it. */
char *rf_content_key(const rf_listed_file *file);

/* Puts in the cache, which must be this parser's own, the contents that it lacks of the code in
 * the trees, and counts them. */
bool rf_contents_measure(const rf_repository *repository, const rf_code_parser *parser,
                         const GPtrArray *trees, rf_cache *cache, rf_progress_function *progress,
                         size_t *measured, GError **error);

/* The content of a file that has been measured. */
rf_content rf_contents_find(rf_cache *cache, const rf_listed_file *file);
