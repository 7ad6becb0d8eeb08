#include <criterion/criterion.h>

#include "proto/names.h"

TestSuite(names, .timeout = 60);

Test(names, keep_their_numbers_as_the_list_grows) {
    g_autoptr(rf_names) names = rf_names_new();
    for (uint32_t i = 0; i < 5000; i++) {
        g_autofree char *name = g_strdup_printf("m%u", i);
        rf_text text = rf_text_of(name);
        cr_assert_eq(i % 3 ? rf_names_append(names, text) : rf_names_intern(names, text), i);
    }
    rf_text wanted[] = {rf_text_of("m0"), rf_text_of("m4999"), rf_text_of("m5000"), {"m12x", 3}};
    uint32_t found[4];
    rf_names_find_all(names, wanted, 4, found);
    cr_assert_arr_eq(found, ((uint32_t[]){0, 4999, RF_NONE, 12}), sizeof found);
    cr_assert_eq(rf_names_intern(names, rf_text_of("m77")), 77);
    cr_assert_str_eq(rf_names_get(names, 77), "m77");
}
