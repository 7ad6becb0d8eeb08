#include "engine/learning/numeric/statistics.h"

#include <criterion/criterion.h>

TestSuite(statistics, .timeout = 60);

Test(statistics, summaries_match_a_hand_calculation) {
    double values[] = {9, 1, 4, 2};
    cr_expect_eq(rf_mean(values, 4), 4);
    cr_expect_float_eq(rf_variance(values, 4), 38.0 / 3, 1e-12);
    cr_expect_eq(rf_median(values, 4), 3);
    cr_expect_eq(rf_median(values, 3), 4);
    cr_expect_eq(rf_quantile((double[]){1, 2, 4, 9}, 4, 0.25), 1.75);
    cr_expect_eq(rf_quantile((double[]){1, 2, 4, 9}, 4, 1), 9);
    cr_expect_eq(rf_entropy((double[]){2, 1, 1, 0}, 4), 1.5);
}

Test(statistics, too_few_values_give_no_answer) {
    double one[] = {1};
    cr_expect(isnan(rf_mean(one, 0)) && isnan(rf_median(one, 0)) && isnan(rf_variance(one, 1)));
    cr_expect(isnan(rf_mann_whitney(one, 1, one, 0).p));
}

/* Of the 70 ways to choose 4 places among 8, 2 have a U of 1 or less. */
Test(statistics, small_samples_with_no_ties_get_the_exact_p) {
    rf_rank_test test = rf_mann_whitney((double[]){1, 2, 3, 5}, 4, (double[]){4, 6, 7, 8}, 4);
    cr_expect_eq(test.u, 1);
    cr_expect_float_eq(test.p, 4.0 / 70, 1e-15);
}

Test(statistics, equal_samples_do_not_differ) {
    double same[] = {3, 3, 3};
    rf_rank_test test = rf_mann_whitney(same, 3, same, 3);
    cr_expect(test.u == 4.5 && test.p == 1);
}
