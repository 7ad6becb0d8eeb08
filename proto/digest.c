#include "proto/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rf_digest_of(rf_text given) {
    bool is_own = given.length == RF_DIGEST_TEXT_BYTES - 1 && given.bytes[0] == '#';
    uint64_t digest = 0;
    for (size_t i = 1; is_own && i < given.length; i++) {
        is_own = g_ascii_isxdigit(given.bytes[i]);
        digest = digest << 4 | (uint64_t)g_ascii_xdigit_value(given.bytes[i]);
    }
    return is_own && digest & 1 ? digest : XXH3_64bits(given.bytes, given.length) | 1;
}

const char *rf_digest_text(uint64_t digest, char text[RF_DIGEST_TEXT_BYTES]) {
    g_snprintf(text, RF_DIGEST_TEXT_BYTES, "#%016" G_GINT64_MODIFIER "x", digest);
    return text;
}
