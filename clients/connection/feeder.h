/* A feeder on a connection. clients/connection/remote/feeder.h has the rest of its calls. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/connection/remote/feeder.h"

/* Borrows the connection. With no server, puts wait until enough have gathered for a commit, so
 * call rf_feeder_finish before any long pause. */
rf_feeder *rf_feeder_new(rf_connection *connection, const char *feed, const char *role,
                         GError **error);
