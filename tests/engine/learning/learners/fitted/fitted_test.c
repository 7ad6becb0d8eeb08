/* What holds of all the learners that fit a whole set. */
#include <criterion/criterion.h>

#include "tests/support/taught.h"

TestSuite(fitted, .timeout = 120);

/* Those before `rbf` draw no random numbers. */
static const char *const NAMES[] = {"c45", "adtree", "bayesnet", "boost", "vote", "rbf", "mlp"};
enum { EXACT_COUNT = 5, ROWS = 400 };

static rf_specimen *mixed_rows(uint64_t seed) {
    return rf_specimen_drawn((rf_specimen_shape){ROWS, 4, 2, 3, 0.1, 1, seed});
}

static void expect_alike(const rf_specimen *table, const rf_specimen *other, const char *name,
                         double tolerance) {
    g_autoptr(rf_taught) one = rf_taught_new(table, name, 0);
    g_autoptr(rf_taught) two = rf_taught_new(other, name, 0);
    size_t alike = 0;
    for (size_t r = 0; r < ROWS; r++)
        alike += fabs(rf_risk_of(one->answers, r) - rf_risk_of(two->answers, r)) <= tolerance;
    cr_expect_eq(alike, ROWS, "%s: %zu rows are alike", name, alike);
}

Test(fitted, a_weight_counts_as_that_many_rows) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        g_autoptr(rf_specimen) weighted = mixed_rows(seed);
        g_autoptr(rf_specimen) repeated = mixed_rows(seed);
        for (size_t r = 0; r < ROWS; r++)
            for (size_t copies = 0; copies < r % 3; copies++) {
                rf_examples row = rf_specimen_slice(weighted, r, 1);
                row.weights = NULL;
                rf_frame_append(repeated->rows, &row, NULL, 1);
                weighted->rows->weights[r]++;
            }
        for (size_t i = 0; i < EXACT_COUNT; i++)
            expect_alike(weighted, repeated, NAMES[i], 1e-6);
    }
}

Test(fitted, weights_in_a_tiny_or_a_huge_unit_count_as_ones) {
    g_autoptr(rf_specimen) plain = mixed_rows(1);
    g_autoptr(rf_specimen) scaled = mixed_rows(1);
    const double UNITS[] = {5e-324, 0.001, 1e308};
    for (size_t u = 0; u < G_N_ELEMENTS(UNITS); u++) {
        for (size_t r = 0; r < ROWS; r++)
            scaled->rows->weights[r] = UNITS[u];
        for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
            expect_alike(plain, scaled, NAMES[i], 0);
    }
}

Test(fitted, weights_of_every_size_at_once_leave_all_risks_finite) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    for (size_t r = 0; r < ROWS; r++)
        table->rows->weights[r] = pow(10, (double)(r * 7 % 61) * 10 - 300);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        expect_alike(table, table, NAMES[i], 0);
}

Test(fitted, the_unit_of_a_measure_does_not_matter) {
    g_autoptr(rf_specimen) plain = mixed_rows(1);
    g_autoptr(rf_specimen) scaled = mixed_rows(1);
    for (size_t r = 0; r < ROWS; r++)
        rf_frame_column(scaled->rows, 0)[r] *= 0x1p-12;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        expect_alike(plain, scaled, NAMES[i], 1e-6);
}

Test(fitted, a_column_of_ids_has_no_say_even_when_rows_are_heavy) {
    g_autoptr(rf_specimen) named = mixed_rows(1);
    g_autoptr(rf_specimen) blank = mixed_rows(1);
    for (size_t r = 0; r < ROWS; r++) {
        g_autofree char *id = g_strdup_printf("src/m%zu.c", r / 2);
        rf_frame_column(named->rows, 5)[r] =
            rf_names_intern(named->schema->columns[5].values, rf_text_of(id));
        rf_frame_column(blank->rows, 5)[r] = NAN;
        named->rows->weights[r] = blank->rows->weights[r] = 10;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        expect_alike(named, blank, NAMES[i], 0);
}

Test(fitted, a_class_that_no_row_had_gets_no_chance) {
    g_autoptr(rf_specimen) table = mixed_rows(1);
    for (size_t r = 0; r < ROWS; r++)
        table->rows->weights[r] = table->rows->classes[r] != RF_BAD;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(rf_taught) taught = rf_taught_new(table, NAMES[i], 0);
        for (size_t r = 0; r < ROWS; r++)
            cr_assert_eq(rf_risk_of(taught->answers, r), 0, "%s", NAMES[i]);
        cr_expect_gt(taught->accuracy, 0.55, "%s", NAMES[i]);
    }
}

Test(fitted, the_greatest_number_of_classes_is_learned) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){512, 1, .classes = 256});
    for (size_t r = 0; r < 512; r++)
        rf_frame_column(table->rows, 0)[r] = table->rows->classes[r] = r % 256;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(rf_taught) taught = rf_taught_new(table, NAMES[i], 0);
        cr_expect_gt(taught->accuracy, 1.0 / 256, "%s", NAMES[i]);
    }
}
