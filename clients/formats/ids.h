/* A different id for every row: from its cells, or else from the file's name and its number. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_ids rf_ids;

/* `path` is the reader's. If the options bring a project's ids, it makes those of the file in the
 * way that matches the most of them. It may move the reader. */
rf_ids *rf_ids_new(rf_file *reader, const char *path, const rf_source_options *options,
                   GError **error);
void rf_ids_free(rf_ids *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_ids, rf_ids_free)

/* Names the reader's records. Rows that were named on an earlier reading keep their ids. */
bool rf_ids_read(rf_ids *self, GError **error);

/* Each row's id, by its number. */
const rf_names *rf_ids_names(const rf_ids *self);

/* The names of the columns that ids are made of, or NULL if there are none. The caller frees it. */
char **rf_ids_columns(const rf_ids *self);
