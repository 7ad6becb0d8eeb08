#include "engine/learning/rankers/ranker.h"

#include <criterion/criterion.h>

#include "tests/support/specimen.h"

TestSuite(rankers, .timeout = 60);

static rf_measure_ranking *ranking_of(const rf_specimen *table, const char *ranker) {
    rf_examples rows = rf_frame_examples(table->rows);
    g_autoptr(rf_contingency) tables = rf_contingency_new(table->schema, &rows, 1);
    return rf_rank_measures(rf_ranker_named(ranker, NULL), tables);
}

static const char ROWS[] = "p a a 1 good, q a a 1 good, p a a 1 good, q a b 1 good,"
                           "p b b 1 bad, q b b 1 bad, p b b 1 bad, q b a 1 bad";

/* `weak` has the table 3 1 / 1 3: it gains 1 − H(1/4) bits, and each of 4 cells is 1 off 2. */
Test(rankers, merits_match_a_hand_calculation) {
    g_autoptr(rf_specimen) table = rf_specimen_new("noise: exact: weak: constant", ROWS);
    g_autoptr(rf_measure_ranking) gain = ranking_of(table, "infogain");
    g_autoptr(rf_measure_ranking) chi = ranking_of(table, "chisquared");
    cr_expect_arr_eq(gain->order, ((uint32_t[]){1, 2, 0, 3}), 4 * sizeof(uint32_t));
    cr_expect_float_eq(gain->merits[2], 0.188722, 1e-6);
    cr_expect(gain->merits[0] == 0 && gain->merits[1] == 1 && gain->merits[3] == 0);
    cr_expect_arr_eq(chi->merits, ((double[]){0, 8, 2, 0}), 4 * sizeof(double));
}

Test(rankers, a_row_counts_as_often_as_it_weighs) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x:", "a good, b good, a bad, b bad");
    table->rows->weights[0] = table->rows->weights[3] = 3;
    g_autoptr(rf_measure_ranking) chi = ranking_of(table, "chisquared");
    cr_expect_eq(chi->merits[0], 2);
}

Test(rankers, cfs_leaves_out_a_copy_and_what_says_nothing) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x: copy: y: constant",
                        "a a a 1 good, a a a 1 good, a a b 1 bad, b b a 1 bad, b b b 1 bad");
    g_autoptr(rf_measure_ranking) ranking = ranking_of(table, "cfs");
    cr_expect_eq(ranking->selected, 2);
    cr_expect_arr_eq(ranking->order, ((uint32_t[]){0, 2, 1, 3}), 4 * sizeof(uint32_t));
}

Test(rankers, every_ranker_finds_the_one_measure_that_tells) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){300, 4, 1, 3, .missing = 0.1});
    for (size_t r = 0; r < 300; r++)
        rf_frame_column(table->rows, 2)[r] =
            table->rows->classes[r] % 2 * 100 + table->rows->classes[r];
    for (size_t i = 0; i < RF_RANKER_COUNT; i++) {
        g_autoptr(rf_measure_ranking) ranking = ranking_of(table, RF_RANKERS[i]->name);
        cr_expect_eq(ranking->order[0], 2, "%s", RF_RANKERS[i]->name);
    }
}
