#include <criterion/criterion.h>

#include "clients/scan/outline/outline.h"

TestSuite(parser, .timeout = 60);

enum { FUNCTIONS = 40, VERSIONS = 200 };

/* A function of 0 statements is absent. */
static char *source_of(const int *statements, bool ends_line) {
    GString *text = g_string_new(NULL);
    for (int f = 0; f < FUNCTIONS; f++) {
        if (statements[f])
            g_string_append_printf(text, "def f%d(x):\n", f);
        for (int i = 0; i < statements[f]; i++)
            g_string_append_printf(text, "    if x > %d:\n        x += 1\n", statements[f] - i);
    }
    return g_string_free(g_string_append(text, ends_line ? "y = 1\n" : "y = 1"), false);
}

Test(parser, gives_each_version_the_outline_that_a_new_parser_gives) {
    g_autoptr(GRand) draw = g_rand_new_with_seed(1);
    g_autoptr(rf_parser) used = rf_parser_new();
    int statements[FUNCTIONS] = {0};
    for (int version = 0; version < VERSIONS; version++) {
        for (int edits = g_rand_int_range(draw, 0, 5); edits; edits--)
            statements[g_rand_int_range(draw, 0, FUNCTIONS)] = g_rand_int_range(draw, 0, 4);
        g_autofree char *source = source_of(statements, g_rand_int_range(draw, 0, 10));
        g_autoptr(rf_parser) fresh = rf_parser_new();
        g_autofree rf_outline *expected = rf_outline_parse(fresh, "py", rf_text_of(source));
        g_autofree rf_outline *found = rf_outline_parse(used, "py", rf_text_of(source));
        cr_assert_eq(found->bytes, expected->bytes);
        cr_assert_arr_eq(found, expected, expected->bytes);
    }
}
