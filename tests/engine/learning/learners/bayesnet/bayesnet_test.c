#include <criterion/criterion.h>

#include "tests/support/taught.h"

TestSuite(bayesnet, .timeout = 60);

Test(bayesnet, adds_a_half_to_each_count_and_skips_a_missing_cell) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("lang:", "c good, c good, py good, py bad, ? bad, ? good");
    g_autoptr(rf_taught) network = rf_taught_new(table, "bayesnet", 0);
    double good = 4.5 / 7 * (2.5 / 4);
    double bad = 2.5 / 7 * (0.5 / 2);
    cr_assert_float_eq(rf_risk_of(network->answers, 0), bad / (good + bad), 1e-12);
    cr_assert_float_eq(rf_risk_of(network->answers, 4), 2.5 / 7, 1e-12);
}

Test(bayesnet, finds_the_arc_that_an_exclusive_or_needs) {
    g_autoptr(rf_specimen) table = rf_specimen_new("a: b:", "n n good, n y bad, y n bad, y y good");
    for (size_t r = 0; r < 4; r++)
        table->rows->weights[r] = 15;
    g_autoptr(rf_taught) network = rf_taught_new(table, "bayesnet", 0);
    cr_assert(strstr(network->model, ", a; 2 values\n"), "%s", network->model);
    /* Each context has its 15 rows, and 5 more that are spread evenly. */
    cr_assert_float_eq(rf_risk_of(network->answers, 1), 17.5 / 20, 1e-12);
}

Test(bayesnet, does_not_count_a_copy_of_a_column_twice) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x copy", "1 1 good, 1 1 bad, 9 9 good, 9 9 bad");
    memcpy(table->rows->weights, (double[]){800, 200, 200, 800}, 4 * sizeof(double));
    g_autoptr(rf_taught) network = rf_taught_new(table, "bayesnet", 0);
    cr_assert(strstr(network->model, ", x; cut at 5\n"), "%s", network->model);
    /* Naive Bayes would give 16/17. */
    cr_assert_float_eq(rf_risk_of(network->answers, 3), 0.8, 0.005);
}

Test(bayesnet, draws_no_arc_between_columns_that_are_independent_in_each_class) {
    g_autoptr(rf_specimen) table = rf_specimen_new(
        "a: b:", "n n good, n y good, y n good, y y good, y y bad, y y bad, y y bad");
    g_autoptr(rf_taught) network = rf_taught_new(table, "bayesnet", 0);
    g_autoptr(GString) dot = g_string_new(NULL);
    network->learner->kind->draw(network->learner->state, dot);
    cr_assert(strstr(dot->str, "n2 -> n0") && strstr(dot->str, "n2 -> n1"));
    cr_assert(!strstr(dot->str, "n0 -> ") && !strstr(dot->str, "n1 -> "));
}
