/* Model files at paths of the user's. */
#pragma once

#include "engine/learning/learners/models/model.h"

/* The bytes of a file whose header is a model's. A file of another kind is not read further. */
GBytes *rf_model_file_read(const char *path, GError **error);
rf_model *rf_model_file_open(const char *path, GError **error);

/* Writes the file, says what it holds, and returns that as a document. */
json_t *rf_model_file_write(const char *path, GBytes *bytes, GError **error);
