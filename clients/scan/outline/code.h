/* Tells a product's own source code from the other files of a repository. */
#pragma once

#include "proto/names.h"

/* A file is code, or else left out for one of these reasons. */
typedef enum {
    RF_CODE,
    RF_NOT_CODE,
    RF_TEST,
    RF_EXAMPLE,
    RF_VENDORED,
    RF_GENERATED,
    RF_UTF16,
    RF_EXCLUDED,
    RF_TOO_LARGE,
    RF_ABSENT,
    RF_FILE_KIND_COUNT
} rf_file_kind;

extern const char *const RF_FILE_KIND_NAMES[RF_FILE_KIND_COUNT];

/* The extension, in lower case and static, if it is that of a programming language; else NULL. */
const char *rf_code_extension(const char *path);

/* Vendored, generated, a test or an example, by its folders and name; else RF_CODE. */
rf_file_kind rf_path_kind(const char *path);

/* UTF-16, not code (binary), or generated, if it says so in a comment near its top or has lines
 * that no person would write; else RF_CODE. */
rf_file_kind rf_content_kind(rf_text content);
