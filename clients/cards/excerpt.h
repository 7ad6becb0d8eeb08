/* Finds a module's file, and prepares its lines for showing. */
#pragma once

#include "proto/document.h"

/* The real path of a regular file that lies inside `root` once links and `..` are resolved, and
 * not in git's or riffle's own folder; else NULL. The caller frees it. */
char *rf_file_inside(const char *root, const char *path);

/* The text of a file, which the caller frees. NULL unless it is readable text of 16 MiB at most. */
char *rf_read_source(const char *file);

/* {numbers, lines}: the text's lines within `runs`, a rising array of [first, last], or for NULL
 * all of them. `numbers` counts from 1, and each line is as from rf_highlight. */
json_t *rf_excerpt(const char *text, const json_t *runs);
