/* CURVE keys, and the file that gives a client its own. */
#pragma once

#include "proto/document.h"
#include "proto/error.h"

enum { RF_KEY_BYTES = 32, RF_KEY_CHARACTERS = 40 };

/* Each is in Z85, as ZeroMQ takes it. */
typedef struct {
    char public[RF_KEY_CHARACTERS + 1], secret[RF_KEY_CHARACTERS + 1];
    char server[RF_KEY_CHARACTERS + 1]; /* the server's public key; empty in the server's own */
} rf_key;

bool rf_key_generate(rf_key *self, GError **error);

/* A key file holds this map: `public`, `secret` and `server`. */
json_t *rf_key_document(const rf_key *self);
bool rf_key_from_document(rf_key *self, const json_t *document);

bool rf_key_load(rf_key *self, const char *path, GError **error);

/* The name under which a key file was admitted, which the caller frees; or NULL. */
char *rf_key_holder(const char *path);

/* Writes a document that only the file's owner may read: whole, and durably. */
bool rf_secret_save(const json_t *document, const char *path, GError **error);
