/* Making a project's directory. */
#pragma once

#include <stdint.h>

#include "engine/project/server/lock.h"
#include "proto/wire/location.h"

/* Makes the directory if need be, its owner's alone and hidden from git. */
bool rf_directory_prepare(const char *directory, GError **error);

/* Makes sure that the directory holds a project, which it makes if `creates` allows. */
bool rf_directory_require(const char *directory, bool creates, GError **error);

/* The size of the store's files. */
int64_t rf_directory_store_bytes(const char *directory);
