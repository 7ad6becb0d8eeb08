#include "clients/cards/excerpt.h"

#include <criterion/criterion.h>

#include "tests/support/scratch.h"

TestSuite(excerpt, .timeout = 60);

static json_t *excerpt_of(const char *text, long long line) {
    g_autoptr(rf_scratch) folder = rf_scratch_new();
    g_autofree char *file = g_build_filename(folder, "a.c", NULL);
    cr_assert(g_file_set_contents(file, text, -1, NULL));
    return rf_excerpt(file, line);
}

Test(excerpt, is_harmless_lines_of_highlighted_spans) {
    g_autoptr(json_t) excerpt = excerpt_of("if\t(é) /* a\r\nb */ \"//\xff\"\n\n\033x1 42", 0);
    g_autofree char *lines = json_dumps(json_object_get(excerpt, "lines"), JSON_COMPACT);
    cr_expect_str_eq(lines, "[[[3,\"if\"],[0,\"  (é) \"],[1,\"/* a\"]],"
                            "[[1,\"b */\"],[0,\" \"],[2,\"\\\"//\uFFFD\\\"\"]],"
                            "[],"
                            "[[0,\"\\\\x1bx1 \"],[2,\"42\"]]]");
    cr_expect_eq(rf_integer_at(excerpt, "total"), 4);
}

Test(excerpt, of_a_long_file_is_a_window_around_the_line) {
    g_autofree char *text = g_strnfill(20000, '\n');
    const long long lines_and_firsts[][2] = {{0, 1}, {9000, 8500}, {19999, 17001}, {99999, 17001}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines_and_firsts); i++) {
        g_autoptr(json_t) excerpt = excerpt_of(text, lines_and_firsts[i][0]);
        cr_expect_eq(rf_integer_at(excerpt, "first"), lines_and_firsts[i][1]);
        cr_expect_eq(json_array_size(json_object_get(excerpt, "lines")), 3000);
    }
}

Test(excerpt, cuts_a_long_line) {
    g_autofree char *text = g_strnfill(1000000, 'x');
    g_autoptr(json_t) excerpt = excerpt_of(text, 1);
    const char *line = NULL;
    int kind;
    cr_assert_eq(json_unpack(excerpt, "{s[[[is]]]}", "lines", &kind, &line), 0);
    cr_expect_str_eq(line + 399, "x…");
}

Test(excerpt, of_a_table_of_numbers_ends_plain) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < 3000; line++)
        g_string_append(text, "1,2,3,4,5\n");
    g_autoptr(json_t) excerpt = excerpt_of(text->str, 1);
    const json_t *lines = json_object_get(excerpt, "lines");
    cr_expect_eq(json_array_size(json_array_get(lines, 0)), 9);
    cr_expect_eq(json_array_size(json_array_get(lines, 2999)), 1);
}
