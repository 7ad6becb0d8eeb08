/* Decides which HTTP requests come from the page itself. */
#pragma once

#include <stdbool.h>

enum { RF_TOKEN_LENGTH = 32 };

typedef struct {
    char text[RF_TOKEN_LENGTH + 1];
} rf_token;

rf_token rf_token_draw(void);

/* Whether `text`, which may be NULL, is the token and then `ending`. Its time tells nothing. */
bool rf_token_starts(const rf_token *self, const char *text, char ending);

/* Whether the Host header names loopback, and the Origin header, if there is one, that very host.
 * Any port will do, so that a tunnel may end on another. */
bool rf_is_own_origin(const char *host, const char *origin);
