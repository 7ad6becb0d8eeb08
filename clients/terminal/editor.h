/* Opens a file in the user's editor. */
#pragma once

#include "proto/error.h"

/* Runs $EDITOR, or else $VISUAL or vi, with no shell, and waits for it. `file` is absolute, so it
 * cannot pass for an option. `line` is 0 for none. */
bool rf_edit(const char *file, long long line, GError **error);
