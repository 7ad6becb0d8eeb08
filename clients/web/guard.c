#include "clients/web/guard.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

rf_token rf_token_draw(void) {
    unsigned char bytes[RF_TOKEN_LENGTH / 2];
    randombytes_buf(bytes, sizeof bytes);
    rf_token token;
    sodium_bin2hex(token.text, sizeof token.text, bytes, sizeof bytes);
    return token;
}

bool rf_token_starts(const rf_token *self, const char *text, char ending) {
    return text && strlen(text) >= RF_TOKEN_LENGTH && text[RF_TOKEN_LENGTH] == ending &&
           sodium_memcmp(text, self->text, RF_TOKEN_LENGTH) == 0;
}

bool rf_is_own_origin(const char *host, const char *origin) {
    if (!host || !g_regex_match_simple("\\A(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]{1,5})?\\z",
                                       host, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return false;
    g_autofree char *own = g_strconcat("http://", host, NULL);
    return !origin || g_ascii_strcasecmp(origin, own) == 0;
}
