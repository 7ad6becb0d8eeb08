/* Serves a project on sockets: receives what has arrived, commits it at once, and then replies. */
#pragma once

#include "engine/project/server/ports.h"

typedef struct rf_server rf_server;

/* Is told, at most once a second, of a failure that no client hears of or that is the store's. */
typedef void (*rf_complaint)(const char *message);

/* Claims a directory that holds a project, opens the sockets, and recalls the project. */
rf_server *rf_server_new(const char *directory, const rf_endpoints *endpoints,
                         rf_complaint complain, GError **error);
void rf_server_free(rf_server *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_server, rf_server_free)

const rf_ports *rf_server_ports(const rf_server *self);

/* Serves until `stop_fd` is readable. */
bool rf_server_run(rf_server *self, int stop_fd, GError **error);
