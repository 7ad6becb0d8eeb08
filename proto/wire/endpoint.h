/* The text of an endpoint: tcp://HOST:PORT, ipc://PATH or ipc://@NAME. */
#pragma once

#include "proto/error.h"

#define RF_IPC "ipc://"
#define RF_TCP "tcp://"

/* Who can reach an endpoint, if no key is asked for. */
typedef enum {
    RF_REACH_OWNER,    /* a file's mode guards it */
    RF_REACH_LOOPBACK, /* every user of this machine, over TCP */
    RF_REACH_FURTHER,  /* any other TCP address, or an abstract socket */
} rf_reach;

/* Refuses other transports, and a port that ZeroMQ would silently read as another. */
bool rf_endpoint_check(const char *endpoint, GError **error);

rf_reach rf_endpoint_reach(const char *endpoint);

/* The path within an ipc endpoint that is a file, or NULL. */
const char *rf_endpoint_file(const char *endpoint);
