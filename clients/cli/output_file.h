/* Results that a command writes to a path of the user's. */
#pragma once

#include "proto/error.h"

/* Whether the path means standard output. It may be NULL. */
static inline bool rf_is_stdout(const char *path) {
    return g_strcmp0(path, "-") == 0;
}

/* Fails early, before long work, on a path that cannot be written. It may be NULL. */
bool rf_output_file_check(const char *path, GError **error);

/* The same, and also fails if it is the file at `input`, which may be NULL. */
bool rf_output_file_check_apart(const char *path, const char *input, GError **error);

/* Replaces a file whole or not at all. A device or a pipe is written to, and "-" is stdout. */
bool rf_output_file_write(const char *path, const GString *content, GError **error);

/* The same in steps. A file that is freed before it is finished leaves the old one as it was. */
typedef struct rf_output_file rf_output_file;

rf_output_file *rf_output_file_new(const char *path, GError **error);
void rf_output_file_free(rf_output_file *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_output_file, rf_output_file_free)

bool rf_output_file_append(rf_output_file *self, const char *bytes, size_t length, GError **error);
bool rf_output_file_finish(rf_output_file *self, GError **error);
