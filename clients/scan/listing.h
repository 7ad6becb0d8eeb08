/* The files of a commit, sorted into code and the rest as far as can be done without reading them.
 */
#pragma once

#include "clients/scan/outline/code.h"
#include "clients/scan/repository.h"

/* The lists of globs end with NULL, and may be NULL. */
typedef struct {
    char **include;                /* code, whatever it looks like */
    char **exclude;                /* left out, even if it is included */
    const char *attributes_commit; /* whose .gitattributes say what is vendored or generated */
} rf_file_selection;

typedef struct {
    const char *path, *blob;
    const char *extension; /* as from rf_code_extension */
    rf_file_kind kind;
    bool vouched; /* the user says that it is not generated, or that it is code */
    size_t bytes; /* of code */
} rf_listed_file;

typedef struct {
    rf_listed_file *files;
    size_t count;
    GStringChunk *strings;
} rf_listing;

/* Links and submodules are no files. */
rf_listing *rf_listing_new(const rf_repository *repository, const char *commit,
                           const rf_file_selection *selection, GError **error);
void rf_listing_free(rf_listing *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_listing, rf_listing_free)

size_t rf_listing_count_of(const rf_listing *self, rf_file_kind kind);
