/* A repository's objects, seen from an empty temporary repository that borrows them.
 *
 * That one has no remote to fetch from and no settings or attributes to change a diff, and git can
 * write trees and an index there. */
#pragma once

#include "clients/scan/git/repository.h"
#include "proto/names.h"

/* A source file that is larger is neither parsed nor compared. */
enum { RF_MOST_FILE_BYTES = 2 << 20 };
#define RF_ABSENT_BLOB SIZE_MAX

typedef struct rf_objects rf_objects;

rf_objects *rf_objects_new(const rf_repository *repository, GError **error);
void rf_objects_free(rf_objects *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_objects, rf_objects_free)

/* The temporary repository's own. */
const char *rf_objects_folder(const rf_objects *self);

/* As rf_git. It knows objects by their ids only. Threads may call it side by side. */
GBytes *rf_objects_git(const rf_objects *self, const char *const *arguments, const GString *input,
                       GError **error);

/* The blobs' sizes, which the caller frees: RF_ABSENT_BLOB for one that the clone lacks, and 0 for
 * NULL. `count` is above 0. */
size_t *rf_objects_sizes(const rf_objects *self, const char *const *blobs, size_t count,
                         GError **error);

/* The content of a blob, by its id or as COMMIT:PATH. */
GBytes *rf_objects_blob(const rf_objects *self, const char *name, GError **error);

/* Adds to the text of some trees a file whose name is a number. An empty line ends a tree. */
void rf_tree_text_add(GString *trees, size_t name, const char *blob);

/* Makes the trees, and returns what `git diff-tree` prints with these options for the first and the
 * second of them, the third and the fourth, and so on. So one run of git compares any blobs. */
GBytes *rf_objects_compare(const rf_objects *self, const GString *trees, const char *const *options,
                           GError **error);
