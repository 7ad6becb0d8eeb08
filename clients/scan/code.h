/* Tells a team's own source code from the other files of a repository. */
#pragma once

#include "proto/names.h"

/* A file is code, or else left out for one of these reasons. */
typedef enum {
    RF_CODE,
    RF_NOT_CODE,
    RF_VENDORED,
    RF_GENERATED,
    RF_EXCLUDED,
    RF_TOO_LARGE,
    RF_ABSENT,
    RF_FILE_KIND_COUNT
} rf_file_kind;

extern const char *const RF_FILE_KIND_NAMES[RF_FILE_KIND_COUNT];

/* The extension, in lower case and static, if it is that of a programming language; else NULL. */
const char *rf_code_extension(const char *path);

bool rf_path_looks_vendored(const char *path);
bool rf_path_looks_generated(const char *path);

/* Whether it says so in a comment near its top, or has lines that no person would write. */
bool rf_content_looks_generated(rf_text content, size_t lines);

/* Whether `word` is one of the words, parted by spaces, in `list`, which has a space at each end.
 */
bool rf_word_listed(const char *list, const char *word);
