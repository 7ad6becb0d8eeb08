/* A different id for every row: from its cells, or else from the file's name and its number. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_ids rf_ids;

/* `path` is the reader's, and `home` the folder that it is named from (NULL for the working one).
 * It may move the reader. */
rf_ids *rf_ids_new(rf_file *reader, const char *path, const char *home, GError **error);
void rf_ids_free(rf_ids *self);

/* Names the reader's records, the first of which is row `first`, counted from 0. Rows that were
 * named on an earlier reading keep their ids. */
bool rf_ids_read(rf_ids *self, size_t first, GError **error);

/* Each row's id, by its number. */
const rf_names *rf_ids_names(const rf_ids *self);
