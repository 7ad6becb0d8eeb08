#include <criterion/criterion.h>

#include "tests/support/codebase.h"

TestSuite(nb, .timeout = 60);

/* The risk of the last row, after learning the others. */
static double last_risk(const char *columns, const char *rows) {
    g_autoptr(rf_specimen) table = rf_specimen_new(columns, rows);
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", table->rows->rows - 1, 1);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    return rf_risk_of(answers, table->rows->rows - 1);
}

/* Of x = 3 between good at 2 ± 1 and bad at 6 ± 2, with equal priors. */
#define GAUSSIAN_ODDS (exp(-9.0 / 8) / 2 / exp(-0.5))

static double chance_of(double odds) {
    return odds / (1 + odds);
}

Test(nb, multiplies_priors_gaussians_and_laplace_counts) {
    cr_assert_float_eq(last_risk("x", "1 good, 3 good, 4 bad, 8 bad, 3 good"),
                       chance_of(GAUSSIAN_ODDS), 1e-14);
    cr_assert_float_eq(last_risk("lang:", "c good, c good, py good, go bad, py bad, py good"),
                       chance_of((2.0 / 5 * 2 / 5) / (3.0 / 5 * 2 / 6)), 1e-14);
    cr_assert_float_eq(last_risk("x lang:", "1 c good, 3 c good, 4 c bad, 8 py bad, 3 py good"),
                       chance_of(GAUSSIAN_ODDS * 2), 1e-14);
}

Test(nb, L4_L10_new_values_missing_cells_and_idle_columns_have_no_say) {
    const char *const TABLES[][2] = {
        {"x lang:", "1 c good, 3 c good, 4 c bad, 8 py bad, 3 go good"},
        {"x y", "1 5 good, 3 6 good, 4 70 bad, 8 90 bad, 3 ? good"},
        {"y x", "0.1 1 good, 0.1 3 good, 0.1 4 bad, 0.1 8 bad, 1e9 3 good"},
        {"x y", "1 ? good, 3 ? good, 4 ? bad, 8 ? bad, 3 7 good"},
        {"x y", "1 5 good, 3 6 good, 4 ? bad, 8 ? bad, 3 7 good"},
        {"x", "1 good, ? good, 3 good, 4 bad, 8 bad, ? bad, 3 good"},
    };
    for (size_t t = 0; t < G_N_ELEMENTS(TABLES); t++)
        cr_expect_float_eq(last_risk(TABLES[t][0], TABLES[t][1]), chance_of(GAUSSIAN_ODDS), 1e-12,
                           "%s", TABLES[t][1]);
}

Test(nb, is_stable_far_from_zero) {
    cr_assert_float_eq(last_risk("x", "1000000000001 good, 1000000000003 good, 1000000000004 bad, "
                                      "1000000000008 bad, 1000000000003 good"),
                       chance_of(GAUSSIAN_ODDS), 1e-12);
}

Test(nb, L1_a_class_with_no_variance_keeps_its_own_value) {
    cr_assert_lt(last_risk("x", "0 good, 0 good, 0 good, 4 bad, 5 bad, 6 bad, 0 good"), 1e-6);
    cr_assert_gt(last_risk("x", "0 good, 0 good, 0 good, 4 bad, 5 bad, 6 bad, 5 bad"), 1 - 1e-6);
}

Test(nb, L11_a_huge_value_in_one_class_does_not_blur_the_other) {
    double near = last_risk("x", "1 good, 3 good, 4 bad, 1e7 bad, 3 good");
    double far = last_risk("x", "1 good, 3 good, 4 bad, 1e7 bad, 5 good");
    cr_assert_float_eq(far / near, exp(4.5 - 0.5), 0.01);
}

Test(nb, wild_cells_do_not_blind_it_wherever_they_come) {
    const size_t PLACES[] = {0, 1, 7, 15, 16, 200};
    const double CELLS[] = {1e30, -1e12, 999999999};
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){.size = 1.5}, 1);
    g_autoptr(rf_learner) clean = rf_specimen_teach(table, "nb", 1000, 1);
    g_autoptr(rf_answers) expected = rf_specimen_answers(table, clean);
    double *sizes = rf_frame_column(table->rows, RF_LOC);
    for (size_t run = 0; run < G_N_ELEMENTS(PLACES) * G_N_ELEMENTS(CELLS); run++) {
        size_t place = PLACES[run / G_N_ELEMENTS(CELLS)];
        double held[] = {sizes[place], sizes[500]};
        sizes[place] = sizes[500] = CELLS[run % G_N_ELEMENTS(CELLS)];
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", 1000, 1);
        sizes[place] = held[0];
        sizes[500] = held[1];
        g_autoptr(rf_answers) found = rf_specimen_answers(table, learner);
        double gap = 0;
        for (size_t r = 0; r < 1000; r++)
            gap += fabs(rf_risk_of(found, r) - rf_risk_of(expected, r)) / 1000;
        cr_expect_lt(gap, 0.01, "run %zu: %g", run, gap);
    }
}

Test(nb, a_weight_counts_as_repeats) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x lang:", "1 c good, 3 py good, 4 c bad, 8 py bad");
    table->rows->weights[1] = 3;
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", 4, 4);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    const char *repeated = "1 c good, 3 py good, 3 py good, 3 py good, 4 c bad, 8 py bad, 4 c bad";
    cr_assert_float_eq(rf_risk_of(answers, 2), last_risk("x lang:", repeated), 1e-14);
}

Test(nb, L2_L3_eras_of_any_size_give_the_same_model) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){200, 6, 2, .missing = 0.1});
    g_autoptr(rf_learner) whole = rf_specimen_teach(table, "nb", 200, 200);
    g_autoptr(rf_answers) expected = rf_specimen_answers(table, whole);
    for (size_t era = 1; era <= 7; era += 6) {
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", 200, era);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, learner);
        cr_assert_arr_eq(found->chances, expected->chances, 400 * sizeof(double));
    }
}

Test(nb, many_columns_of_any_scale_neither_overflow_nor_underflow) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){100, 2000, 500, .missing = 0.01});
    for (size_t c = 0; c < 2000; c++)
        for (size_t r = 0; r < 100; r++)
            rf_frame_column(table->rows, c)[r] *= c < 1000 ? 1e-30 : 1e60;
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", 100, 100);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    cr_assert_arr_eq(answers->classes, table->rows->classes, 100 * sizeof(rf_class));
}

Test(nb, describes_its_means) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x lang:", "1 c good, 3 c good, 4 c bad, 8 py bad");
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "nb", 4, 4);
    g_autofree char *words = rf_described(learner);
    cr_assert(strstr(words, "\nx: good 2 ± 1, bad 6 ± 2\n"), "%s", words);
    cr_assert(strstr(words, "\nlang: good most often c (100%), bad most often c (50%)\n"));
}
