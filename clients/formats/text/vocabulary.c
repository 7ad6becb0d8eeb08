#include "clients/formats/text/vocabulary.h"

#include <fnmatch.h>

#include "clients/formats/text/spelling.h"

enum { LONGEST_KEY = 32 };

// clang-format off
static const char *const SIDES[][2] = {
    {"good", "bad"}, {"n", "y"}, {"no", "yes"}, {"false", "true"}, {"f", "t"}, {"0", "1"},
    {"0.0", "1.0"}, {"-1", "1"}, {"-1.0", "1.0"}, {"pass", "fail"}, {"negative", "positive"},
    {"clean", "buggy"}, {"clean", "defective"}, {"clean", "faulty"}, {"clean", "bug"},
    {"clean", "defect"}, {"ok", "buggy"}, {"nonbuggy", "buggy"}, {"non-buggy", "buggy"},
    {"not buggy", "buggy"}, {"nondefective", "defective"}, {"non-defective", "defective"},
    {"not defective", "defective"},
};
// clang-format on

char *rf_key_of(const char *name) {
    char *key = g_ascii_strdown(name, -1);
    char *kept = key;
    for (const char *at = key; *at; at++)
        if (g_ascii_isalnum(*at) || (uint8_t)*at >= 0x80)
            *kept++ = *at;
    *kept = '\0';
    return key;
}

size_t rf_key_among(const char *key, const char *keys) {
    for (size_t length; (length = strcspn(keys, " ")); keys += length + (keys[length] == ' ')) {
        char pattern[LONGEST_KEY];
        if (*keys != *key && *keys != '*')
            continue;
        g_strlcpy(pattern, keys, MIN(length + 1, sizeof pattern));
        if (fnmatch(pattern, key, 0) == 0)
            return strlen(keys);
    }
    return 0;
}

/* The pair that holds the name, or NULL. */
static const char *const *pair_of(rf_text name, rf_side *side) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++)
        for (*side = RF_SIDE_CLEAN; *side < RF_SIDE_NEITHER; ++*side)
            if (rf_same_word(name, SIDES[i][*side]))
                return SIDES[i];
    return NULL;
}

rf_side rf_side_of(rf_text name) {
    rf_side side;
    return pair_of(name, &side) ? side : RF_SIDE_NEITHER;
}

char *rf_opposite_of(const char *name) {
    rf_side side;
    const char *const *pair = pair_of(rf_text_of(name), &side);
    g_assert(pair);
    char *opposite = g_strdup(pair[!side]);
    for (size_t i = 0; opposite[i]; i++)
        if (g_ascii_isupper(name[i ? strlen(name) - 1 : 0]))
            opposite[i] = g_ascii_toupper(opposite[i]);
    return opposite;
}
