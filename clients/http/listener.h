/* The socket of an HTTP server that only this machine can reach. */
#pragma once

#include <stdint.h>

#include "proto/error.h"

/* A listening socket, or -1. Port 0 becomes the one that the system chose. */
int rf_listen_on_loopback(uint16_t *port, GError **error);

/* Reads the value of the option that names the port. */
bool rf_port_read(const char *option, const char *text, uint16_t *port, GError **error);
