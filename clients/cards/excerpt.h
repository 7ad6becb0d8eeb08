/* Finds a module's file, and reads a bounded part of it for showing. */
#pragma once

#include "proto/document.h"

/* The real path of a regular file that lies inside `root` once links and `..` are resolved, and
 * not in git's or riffle's own folder; else NULL. The caller frees it. */
char *rf_file_inside(const char *root, const char *path);

/* {first, total, lines}: the lines around `line`, each as from rf_highlight. `first` numbers the
 * first of them from 1, and `total` counts the file's. NULL unless the file is readable text. */
json_t *rf_excerpt(const char *file, long long line);
