#include <criterion/criterion.h>
#include <math.h>

#include "engine/learning/evaluation/payoff.h"

TestSuite(payoff, .timeout = 60);

static const double MERITS[] = {1, 9, 5, 5, 7}, HITS[] = {0, 1, 1, 0, 0};

Test(payoff, auc_counts_ties_as_halves_and_needs_both_sides) {
    cr_assert_eq(rf_exact_auc(MERITS, HITS, 5), (3 + 1.5) / 6);
    cr_assert(isnan(rf_exact_auc(MERITS + 1, HITS + 1, 2)));
}

Test(payoff, modules_that_tie_or_overrun_the_budget_count_in_proportion) {
    cr_assert_eq(rf_gained_within(MERITS, HITS, NULL, 5, 2), 1);
    cr_assert_eq(rf_gained_within(MERITS, HITS, NULL, 5, 3), 1.5);
    cr_assert_eq(rf_gained_within(MERITS, HITS, NULL, 5, 99), 2);
    cr_assert_eq(rf_gained_within(MERITS, HITS, (double[]){1, 40, 1, 1, 1}, 5, 10), 0.25);
}
