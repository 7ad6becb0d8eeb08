/* What the library's files share, and its users do not see. */
#pragma once

#include "clients/connection/remote/channel.h"
#include "riffle.h"

struct riffle_client {
    rf_channel *channel;
    char *reply;
};

/* Keeps the error, if there is one, for riffle_error, and takes it. Returns whether there is none.
 */
bool rf_library_succeeded(GError *error);
