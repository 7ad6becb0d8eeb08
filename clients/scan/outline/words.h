/* Short lists of words, kept as one string. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* Whether `word` is one of the words, parted by spaces, in `list`. */
static inline bool rf_word_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return !strchr(word, ' ');
    return false;
}
