/* The locks on a project's directory. A lock is held until it is freed, or its process ends. */
#pragma once

#include "proto/error.h"

typedef struct rf_lock rf_lock;
void rf_lock_free(rf_lock *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_lock, rf_lock_free)

/* Waits for the sole use of the directory's files. Everyone holds it briefly, the server too.
 * Those who may only read the directory share it. If the wait runs out, the error names the holder.
 */
rf_lock *rf_directory_lock(const char *directory, GError **error);

/* Becomes the directory's one server, or fails at once. */
rf_lock *rf_directory_claim(const char *directory, GError **error);
bool rf_directory_is_served(const char *directory);
