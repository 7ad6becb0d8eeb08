#include "clients/cards/class_keys.h"

#include <criterion/criterion.h>

#include "proto/limits.h"

TestSuite(class_keys, .timeout = 60);

static const char *key_of(const json_t *keys, size_t class) {
    return rf_string_at(json_array_get(keys, class), "key");
}

Test(class_keys, are_the_first_free_letter_of_the_name) {
    g_autoptr(json_t) classes = json_pack("[sssss]", "Good", "bad", "smelly", "blocker", "é");
    g_autoptr(json_t) keys = rf_class_keys(classes);
    const char *expected[] = {"g", "b", "m", "l", "1"};
    for (size_t c = 0; c < G_N_ELEMENTS(expected); c++)
        cr_expect_str_eq(key_of(keys, c), expected[c]);
}

Test(class_keys, never_start_one_another_or_take_a_command_however_many) {
    g_autoptr(json_t) classes = json_array();
    for (size_t count = 1; count <= RF_MAX_CLASSES; count++) {
        json_array_append_new(classes, json_sprintf("sequel %zu", count));
        g_autoptr(json_t) keys = rf_class_keys(classes);
        size_t clashes = 0;
        for (size_t a = 0; a < count; a++) {
            clashes += strchr("ejkqsu", key_of(keys, a)[0]) != NULL;
            for (size_t b = 0; b < count; b++)
                clashes += a != b && g_str_has_prefix(key_of(keys, a), key_of(keys, b));
        }
        cr_assert_eq(clashes, 0, "with %zu classes", count);
    }
}
