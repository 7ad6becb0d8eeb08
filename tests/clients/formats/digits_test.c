#include <criterion/criterion.h>

#include "clients/formats/reading/digits.h"

TestSuite(digits, .timeout = 60);

/* Mostly digits, with marks and with the bytes that lie next to digits in ASCII. */
static void add_random_cell(GString *text, GRand *random, int longest) {
    static const char OTHERS[] = "....,/:-e \xb0\xff";
    for (int left = g_rand_int_range(random, 0, longest + 1); left; left--)
        g_string_append_c(text, g_rand_int_range(random, 0, 8)
                                    ? '0' + g_rand_int_range(random, 0, 10)
                                    : OTHERS[g_rand_int_range(random, 0, sizeof OTHERS - 1)]);
}

Test(digits, read_every_short_decimal_as_strtod_does_and_refuse_all_else) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GRegex) plain = g_regex_new("^(\\d+\\.?\\d*|\\.\\d+)$", G_REGEX_RAW, 0, NULL);
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) text = g_string_new("9999999999999999");
        rf_cell cells[RF_RECORD_ROWS + 3] = {0};
        size_t rows = g_rand_int_range(random, 1, RF_RECORD_ROWS + 1);
        for (size_t row = 0; row < rows; row++) {
            size_t start = text->len;
            add_random_cell(text, random, round % 2 ? 7 : 18);
            cells[row] = (rf_cell){text->len - 16, text->len - start};
        }
        rf_records records = {.text = text->str + 16, .cells = cells, .width = 1, .rows = rows};
        double values[RF_RECORD_ROWS + 3];
        uint64_t refused = rf_read_digits(&records, 0, '.', values);
        for (size_t row = 0; row < rows; row++) {
            rf_text piece = rf_cell_text(cells[row], records.text);
            g_autofree char *cell = g_strndup(piece.bytes, piece.length);
            bool readable = piece.length <= 7 && g_regex_match(plain, cell, 0, NULL);
            if (readable == (refused >> row & 1) ||
                (readable && values[row] != g_ascii_strtod(cell, NULL)))
                cr_assert_fail("\"%s\" gave %.17g", cell, values[row]);
        }
    }
}
