/* Sorts the paths of a history into the product's code and the rest, without reading the files. */
#pragma once

#include "clients/scan/git/repository.h"
#include "clients/scan/outline/code.h"
#include "proto/document.h"

/* What is known of a path. */
typedef struct {
    const char *blob;      /* in the scanned commit; NULL if that has no such file */
    bool executable;       /* there */
    const char *extension; /* as from rf_code_extension */
    rf_file_kind kind;
    bool vouched; /* the team says that it is not generated, or that it is code */
} rf_source_path;

/* Fills in what follows `executable`, by the options `include`, `exclude` and `tests`, and by the
 * .gitattributes of the scanned commit. */
bool rf_sources_sort(const rf_repository *repository, const char *commit, const json_t *options,
                     const rf_names *paths, rf_source_path *sources, GError **error);

/* The path as UTF-8, which the caller frees. Other bytes are written in octal, as git does. */
char *rf_path_text(const char *path);

/* A glob matches a path, a folder above it, or either from any folder down. */
bool rf_glob_matches(const char *glob, const char *path);
