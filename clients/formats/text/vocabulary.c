#include "clients/formats/text/vocabulary.h"

#include <fnmatch.h>

#include "clients/formats/text/spelling.h"

enum { LONGEST_KEY = 32 };

// clang-format off
/* In pairs: the clean one, and then the defective. */
static const char *const SIDES[] = {
    "good", "bad",  "n", "y",  "no", "yes",  "false", "true",  "f", "t",  "0", "1",  "0.0", "1.0",
    "-1", "1",  "-1.0", "1.0",  "pass", "fail",  "negative", "positive",  "clean", "buggy",
    "clean", "defective",  "clean", "faulty",  "clean", "bug",  "clean", "defect",  "ok", "buggy",
    "nonbuggy", "buggy",  "non-buggy", "buggy",  "not buggy", "buggy",
    "nondefective", "defective",  "non-defective", "defective",  "not defective", "defective",
};
// clang-format on

char *rf_key_of(const char *name) {
    g_auto(GStrv) words = g_str_tokenize_and_fold(name, NULL, NULL);
    return g_strjoinv("", words);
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

/* pandas writes the classes that SciPy read from ARFF as b'true'. */
static size_t place_of(rf_text name) {
    if (name.length > strlen("b''") && rf_same_word((rf_text){name.bytes, 2}, "b'"))
        name = (rf_text){name.bytes + strlen("b'"), name.length - strlen("b''")};
    size_t place = 0;
    while (place < G_N_ELEMENTS(SIDES) && !rf_same_word(name, SIDES[place]))
        place++;
    return place;
}

rf_side rf_side_of(rf_text name) {
    size_t place = place_of(name);
    return place < G_N_ELEMENTS(SIDES) ? place % 2 : RF_SIDE_NEITHER;
}

char *rf_opposite_of(const char *name) {
    char *opposite = g_strdup(SIDES[place_of(rf_text_of(name)) ^ 1]);
    for (size_t i = 0; opposite[i]; i++)
        if (g_ascii_isupper(name[i ? strlen(name) - 1 : 0]))
            opposite[i] = g_ascii_toupper(opposite[i]);
    return opposite;
}
