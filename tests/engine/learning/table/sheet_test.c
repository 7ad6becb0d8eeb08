#include <criterion/criterion.h>

#include "engine/learning/numeric/random.h"
#include "engine/learning/table/sheet.h"

TestSuite(sheet, .timeout = 60);

enum { ROWS = 5000, COLUMNS = 3 };

/* Values that fit one byte, and with a wider `choice` two bytes or only a double. */
static double drawn(rf_random *random, size_t choice) {
    static const double VALUES[] = {NAN, 0, 7, 254, 255, 65534, 65535, -1, 0.1, 1e300};
    return VALUES[rf_random_below(random, choice)];
}

Test(sheet, gives_back_what_was_written_as_its_pages_widen) {
    static double plain[COLUMNS][ROWS];
    static uint32_t rows[ROWS];
    static double values[ROWS];
    rf_random random = {1, 0, 0};
    g_autoptr(rf_sheet) sheet = rf_sheet_new();
    g_autoptr(rf_frame) frame = rf_frame_new(COLUMNS);
    rf_sheet_grow(sheet, ROWS, COLUMNS);
    memset(plain, 0xff, sizeof plain);
    for (size_t step = 0; step < 300; step++) {
        size_t count = rf_random_below(&random, step % 2 ? 40 : 1500);
        size_t column = rf_random_below(&random, COLUMNS);
        for (size_t i = 0; i < count; i++) {
            bool jumps = i == 0 || rf_random_below(&random, 50) == 0;
            rows[i] = jumps ? rf_random_below(&random, ROWS) : (rows[i - 1] + 1) % ROWS;
        }
        rf_sheet_gather(sheet, rows, count, frame);
        for (size_t i = 0; i < count * COLUMNS; i++) {
            double got = rf_frame_column(frame, i % COLUMNS)[i / COLUMNS];
            double expected = plain[i % COLUMNS][rows[i / COLUMNS]];
            if (got != expected && !(isnan(got) && isnan(expected)))
                cr_assert_fail("step %zu: %g for %g", step, got, expected);
        }
        for (size_t i = 0; i < count; i++)
            plain[column][rows[i]] = values[i] = drawn(&random, 1 + step / 30);
        rf_sheet_write(sheet, column, rows, count, values);
    }
}
