#include "clients/cli/short_options.h"

#include <stdbool.h>

static bool takes_value(const char *word, const GOptionEntry *const *entries) {
    if (word[0] != '-' || !word[1])
        return false;
    for (; *entries; entries++)
        for (const GOptionEntry *entry = *entries; entry->long_name; entry++)
            if (word[1] == '-' ? g_str_equal(word + 2, entry->long_name)
                               : word[1] == entry->short_name)
                return entry->arg != G_OPTION_ARG_NONE && !(entry->flags & G_OPTION_FLAG_NO_ARG);
    return false;
}

char **rf_part_short_options(char **words, const GOptionEntry *const *entries) {
    g_autoptr(GStrvBuilder) parted = g_strv_builder_new();
    for (; *words && !g_str_equal(*words, "--"); words++) {
        const char *word = *words;
        bool has_value = takes_value(word, entries);
        if (has_value && word[1] != '-' && word[2]) {
            g_strv_builder_add(parted, (char[]){'-', word[1], '\0'});
            g_strv_builder_add(parted, word + 2 + (word[2] == '='));
            continue;
        }
        g_strv_builder_add(parted, word);
        if (has_value && words[1])
            g_strv_builder_add(parted, *++words);
    }
    g_strv_builder_addv(parted, (const char **)words);
    return g_strv_builder_end(parted);
}
