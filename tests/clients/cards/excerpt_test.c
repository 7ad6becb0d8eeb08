#include "clients/cards/excerpt.h"

#include <criterion/criterion.h>

TestSuite(excerpt, .timeout = 60);

Test(excerpt, is_harmless_lines_of_highlighted_spans) {
    g_autoptr(json_t) excerpt = rf_excerpt("if\t(é) /* a\r\nb */ \"//\xff\"\n\n\033x1 42", NULL);
    g_autofree char *lines = json_dumps(json_object_get(excerpt, "lines"), JSON_COMPACT);
    cr_expect_str_eq(lines, "[[[3,\"if\"],[0,\"  (é) \"],[1,\"/* a\"]],"
                            "[[1,\"b */\"],[0,\" \"],[2,\"\\\"//\uFFFD\\\"\"]],"
                            "[],"
                            "[[0,\"\\\\x1bx1 \"],[2,\"42\"]]]");
}

Test(excerpt, has_the_lines_of_its_runs_that_exist) {
    g_autoptr(json_t) runs = json_pack("[[ii] [ii]]", 2, 2, 4, 9);
    g_autoptr(json_t) excerpt = rf_excerpt("a\nb\nc\nd\ne", runs);
    g_autofree char *text = json_dumps(excerpt, JSON_COMPACT);
    cr_expect_str_eq(text, "{\"numbers\":[2,4,5],"
                           "\"lines\":[[[0,\"b\"]],[[0,\"d\"]],[[0,\"e\"]]]}");
}

Test(excerpt, cuts_a_long_line) {
    g_autofree char *text = g_strnfill(1000000, 'x');
    g_autoptr(json_t) excerpt = rf_excerpt(text, NULL);
    const char *line = NULL;
    int kind;
    cr_assert_eq(json_unpack(excerpt, "{s[[[is]]]}", "lines", &kind, &line), 0);
    cr_expect_str_eq(line + 19999, "x…");
}

Test(excerpt, of_a_table_of_numbers_ends_plain) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < 3000; line++)
        g_string_append(text, "1,2,3,4,5\n");
    g_autoptr(json_t) excerpt = rf_excerpt(text->str, NULL);
    const json_t *lines = json_object_get(excerpt, "lines");
    cr_expect_eq(json_array_size(json_array_get(lines, 0)), 9);
    cr_expect_eq(json_array_size(json_array_get(lines, 2999)), 1);
}
