#include <criterion/criterion.h>

#include "tests/support/taught.h"

TestSuite(adtree, .timeout = 60);

Test(adtree, with_nothing_to_ask_gives_the_smoothed_share_of_the_class) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "1 good, 1 good, 1 good, 1 bad");
    g_autoptr(rf_taught) tree = rf_taught_new(table, "adtree", 0);
    /* ½·ln((1 + 1) / (3 + 1)) */
    cr_assert(g_str_has_prefix(tree->model, "bad: -0.347\nAdd up"), "%s", tree->model);
    cr_assert_float_eq(rf_risk_of(tree->answers, 0), 1.0 / 3, 1e-12);
}

/* Each round adds ½·ln(1 + w) to the say of a pure node, whose weight w is then 3·e^(−say). */
Test(adtree, asks_a_question_once_however_often_it_is_chosen_and_skips_it_for_a_missing_cell) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x", "1 good, 1 good, 1 good, 2 bad, 2 bad, 2 bad, ? good, ? bad");
    g_autoptr(rf_taught) tree = rf_taught_new(table, "adtree", 0);
    double say = 0;
    for (int round = 0; round < 10; round++)
        say += log1p(3 * exp(-say)) / 2;
    g_autofree char *expected = g_strdup_printf(
        "bad: +0.000\n|   (1) x <= 1.5: -%.3f\n|   (1) x > 1.5: +%.3f\nAdd up", say, say);
    cr_assert(g_str_has_prefix(tree->model, expected), "%s", tree->model);
    cr_assert_float_eq(rf_risk_of(tree->answers, 3), 1 / (1 + exp(-2 * say)), 1e-12);
    cr_assert_float_eq(rf_risk_of(tree->answers, 6), 0.5, 1e-12);
}

static rf_class quadrant(double x, double y) {
    return 2 * (x > 0) + (y > 0);
}

Test(adtree, grows_a_tree_for_each_of_many_classes) {
    g_autoptr(rf_specimen) table = rf_specimen_plane(1000, 4, quadrant);
    g_autoptr(rf_taught) trees = rf_taught_new(table, "adtree", 500);
    cr_assert_gt(trees->accuracy, 0.97);
}
