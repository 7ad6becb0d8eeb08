/* A folder for one test, removed when it goes out of scope. */
#pragma once

#include <glib.h>

typedef char rf_scratch;

/* The folder's path. */
rf_scratch *rf_scratch_new(void);
void rf_scratch_free(rf_scratch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_scratch, rf_scratch_free)
