/* GLib reads `-n 2` but not `-n2`, which most programs take. */
#pragma once

#include <glib.h>

/* A copy of the words, in which each short option of `entries` is apart from its value. */
char **rf_part_short_options(char **words, const GOptionEntry *const *entries);
