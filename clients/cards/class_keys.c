#include "clients/cards/class_keys.h"

#include <stdbool.h>

/* All but the keys that edit, scroll, quit, skip and undo: e, j, k, q, s and u. */
#define LETTERS "abcdfghilmnoprtvwxyz"
#define DIGITS "1234567890"

/* Takes from `spare` the first of the wished characters that it still holds, or returns 0. */
static char take(GString *spare, const char *wishes) {
    for (const char *wish = wishes; *wish; wish++) {
        char key = g_ascii_tolower(*wish);
        const char *found = strchr(spare->str, key);
        if (found) {
            g_string_erase(spare, found - spare->str, 1);
            return key;
        }
    }
    return 0;
}

json_t *rf_class_keys(const json_t *classes) {
    size_t count = json_array_size(classes);
    bool numbered = count > strlen(DIGITS LETTERS);
    int width = snprintf(NULL, 0, "%zu", count);
    g_autoptr(GString) spare = g_string_new(numbered ? LETTERS : DIGITS LETTERS);
    json_t *keys = json_array();
    for (size_t c = 0; c < count; c++) {
        json_t *name = json_array_get(classes, c);
        g_autofree char *wishes = g_strconcat(json_string_value(name), DIGITS LETTERS, NULL);
        char key = take(spare, wishes);
        json_t *typed = key ? json_stringn(&key, 1) : json_sprintf("%0*zu", width, c + 1);
        json_array_append_new(keys, json_pack("{sO so}", "name", name, "key", typed));
    }
    return keys;
}
