/* The live view of a project on a terminal. */
#pragma once

#include "clients/connection/connection.h"

/* Runs until `q` or a signal. Its list of events starts after number `after`. */
bool rf_show_dashboard(rf_connection *connection, uint64_t after, GError **error);
