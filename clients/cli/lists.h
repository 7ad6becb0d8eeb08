/* Options whose value is a list. */
#pragma once

#include <glib.h>

/* The trimmed items of a list parted by commas. The caller frees them with g_strfreev. */
char **rf_split_list(const char *list);
