#include "clients/scan/outline/measures.h"

#include <criterion/criterion.h>
#include <math.h>

#include "clients/scan/priors/shipped.h"
#include "engine/learning/learners/models/model.h"

TestSuite(measures, .timeout = 60);

enum { ROWS = 3, DAY = 86400, NOW = 1000 * DAY };

static double cell(const double *cells, const char *name, size_t row) {
    size_t column = 0;
    while (column < RF_COLUMN_COUNT && !g_str_equal(rf_measure_name(column), name))
        column++;
    cr_assert_lt(column, RF_COLUMN_COUNT, "%s", name);
    return cells[column * ROWS + row];
}

static void measure(const char *extension, const char *source, rf_file_past past, double *cells) {
    g_autoptr(rf_parser) parser = rf_parser_new();
    g_autofree rf_outline *outline = rf_outline_parse(parser, extension, rf_text_of(source));
    past.outline = outline;
    past.now = NOW;
    rf_measure_file(&past, cells, ROWS);
}

/* The rows are the one line outside `f`, the four of `f`, and a script of five in another folder.
 */
Test(measures, follow_the_formulas_of_the_manual) {
    const rf_touch touches[] = {
        {.time = NOW - 15 * DAY, .author = 1, .files = 1, .lines = 1},
        {.time = NOW - 120 * DAY, .author = 1, .files = 4, .is_fix = true, .lines = 3},
    };
    const rf_touches modules[] = {{0}, {touches, 2}};
    g_autofree double *cells = g_new(double, RF_COLUMN_COUNT *ROWS);
    measure("c", "int n;\nint f() {\n  if (n)\n    g();\n}\n",
            (rf_file_past){.file = modules[1], .modules = modules}, cells);
    measure("sh", "a\nb\nc\nd\ne\n", (rf_file_past){.modules = modules}, cells + 2);
    rf_measure_folders((const char *[]){"src/a.c", "src/a.c", "run.sh"}, cells, ROWS);
    const struct {
        const char *name;
        double value;
    } expected[] = {
        {"line_count", 4},
        {"branches", 1},
        {"token_density", 14.0 / 4},
        {"call_density", 25},
        {"commits", 2},
        {"fixes", 1},
        {"authors", 1},
        {"new_lines", 100 * (1.0 / 2 + 3.0 / 9) / 4},
        {"recent_commit_density", 1e4 * (1.0 / 2 + 0.5 / 9) / 14},
        {"recent_fix_density", 1e4 * 0.25 / 14},
        {"file_recent_commit_density", 1e4 * (1.0 / 2 + 0.5 / 9) / 205},
        {"file_commit_density", 1e4 * (365.0 / 380 + 0.5 * 365 / 485) / 205},
        {"file_recent_fix_density", 1e4 * 0.25 / 205},
        {"file_fix_percent", 100 * 1 / 4.5},
        {"folder_recent_fix_density", 1e4 * (0.25 + 500 * 0.025) / 505},
    };
    cr_expect_eq(G_N_ELEMENTS(expected), RF_COLUMN_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        cr_expect_float_eq(cell(cells, expected[i].name, 1), expected[i].value, 0.005, "%s",
                           expected[i].name);
    cr_expect(isnan(cell(cells, "branches", 2)), "what was not parsed is missing, not 0");
    cr_expect_float_eq(cell(cells, "folder_recent_fix_density", 2), 1e4 * 12.5 / 505, 0.005);
}

Test(measures, are_the_columns_that_the_shipped_priors_were_fitted_on) {
    for (size_t per_file = 0; per_file < 2; per_file++) {
        g_autoptr(GBytes) bytes = rf_shipped_prior(per_file);
        g_autoptr(rf_model) prior = rf_model_new(bytes, NULL);
        cr_assert(prior && prior->schema->column_count == RF_COLUMN_COUNT, "run ./dev prior");
        for (size_t c = 0; c < RF_COLUMN_COUNT; c++)
            cr_expect_str_eq(prior->schema->columns[c].name, rf_measure_name(c));
    }
}
