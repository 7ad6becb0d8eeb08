#include <criterion/criterion.h>
#include <math.h>

#include "engine/learning/codecs/packed_cells.h"

TestSuite(packed_cells, .timeout = 60);

Test(packed_cells, come_back_exactly_from_the_narrowest_form) {
    enum { COUNT = 37 };
    static const struct {
        double value;
        size_t width;
    } CASES[] = {{0, 1},    {254, 1}, {NAN, 1},  {255, 2},    {65534, 2},  {65535, 8},   {-1, 8},
                 {-0.0, 8}, {0.5, 8}, {-0.5, 8}, {1e-320, 8}, {0x1p32, 8}, {INFINITY, 8}};
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        for (size_t at = 0; at < COUNT; at++) {
            double values[COUNT], read[COUNT];
            for (size_t i = 0; i < COUNT; i++)
                values[i] = i == at ? CASES[c].value : i % 5 ? (double)i : NAN;
            g_autoptr(GString) out = g_string_new(NULL);
            rf_write_packed(out, values, COUNT);
            cr_assert_eq(out->len, 1 + COUNT * CASES[c].width, "%g", CASES[c].value);
            rf_reader in = {out->str, out->len, false};
            rf_read_packed(&in, read, COUNT);
            cr_assert(!in.failed && in.left == 0);
            cr_assert_arr_eq(read, values, sizeof values);
        }
    }
}

Test(packed_cells, of_an_unknown_width_or_cut_short_fail) {
    double read[2];
    rf_reader unknown = {"\3abcdef", 7, false}, cut = {"\2abc", 4, false};
    rf_read_packed(&unknown, read, 2);
    rf_read_packed(&cut, read, 2);
    cr_assert(unknown.failed && cut.failed);
}
