/* The protocol on standard input and output: a frame in, its reply out. */
#pragma once

#include "clients/connection/connection.h"

/* Until the input ends. The first request that writes makes the project, if there is none. */
bool rf_relay_requests(const rf_address *address, GError **error);
