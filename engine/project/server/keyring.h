/* A project's own CURVE key, and the keys that it admits, as its keys file has them. */
#pragma once

#include "engine/project/server/access.h"
#include "proto/wire/key.h"

typedef struct rf_keyring rf_keyring;

/* Empty until it is refreshed. */
rf_keyring *rf_keyring_new(const char *directory);
void rf_keyring_free(rf_keyring *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_keyring, rf_keyring_free)

/* Reads the file if it has changed. One that is absent, or that fails to be read, admits nobody. */
bool rf_keyring_refresh(rf_keyring *self, GError **error);

/* Rises whenever a refresh finds that a key has lost its role. */
unsigned rf_keyring_revocations(const rf_keyring *self);

/* The server's key, or NULL if no key has ever been made. */
const rf_key *rf_keyring_own(const rf_keyring *self);

/* The role is 0 for a key that is not admitted. The name is valid until the next refresh. */
rf_caller rf_keyring_identify(const rf_keyring *self, const char *public_key);

/* A new array of {name, role, public}. */
json_t *rf_keyring_list(const rf_keyring *self);

/* Both change the file, so hold the directory's lock. Admitting makes a key, and writes its
 * holder's file at `path`; the project keeps only the public half. */
bool rf_keyring_admit(rf_keyring *self, const char *name, const char *role, const char *path,
                      GError **error);
bool rf_keyring_revoke(rf_keyring *self, const char *name, GError **error);
