/* A project's directory: where it is, how it is made, and the locks on it. */
#pragma once

#include "proto/error.h"

#define RF_REQUESTS_SOCKET "requests"
#define RF_EVENTS_SOCKET "events"
#define RF_KEYS_FILE "keys.json"

/* The absolute path of the project that `given` names, which the caller frees. A folder that holds
 * other things is never taken over: its project is the `.riffle` inside it. */
char *rf_directory_locate(const char *given);

/* Makes the directory if need be, its owner's alone and hidden from git. */
bool rf_directory_prepare(const char *directory, GError **error);

/* Makes sure that the directory holds a project, which it makes if `creates` allows. */
bool rf_directory_require(const char *directory, bool creates, GError **error);

/* The endpoint of one of the sockets inside, which the caller frees. */
char *rf_directory_endpoint(const char *directory, const char *socket);

/* A lock is held until it is freed, or its process ends. */
typedef struct rf_lock rf_lock;
void rf_lock_free(rf_lock *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_lock, rf_lock_free)

/* Waits for the sole use of the directory's files. Everyone holds it briefly, the server too. */
rf_lock *rf_directory_lock(const char *directory, GError **error);

/* Becomes the directory's one server, or fails at once. */
rf_lock *rf_directory_claim(const char *directory, GError **error);
bool rf_directory_is_served(const char *directory);
