#include <criterion/criterion.h>
#include <math.h>

#include "engine/learning/numeric/interval.h"

TestSuite(interval, .timeout = 60);

Test(interval, students_quantiles_are_those_of_scipy) {
    cr_assert_float_eq(rf_student_95(4), 2.77645, 2e-3);
    cr_assert_float_eq(rf_student_95(9), 2.26216, 1e-4);
    cr_assert_float_eq(rf_student_95(100), 1.98397, 1e-4);
}

Test(interval, a_mean_leaves_out_unknown_values_and_needs_two_for_an_interval) {
    rf_estimate three = rf_estimate_mean((double[]){1, NAN, 3, 2}, 4);
    cr_assert_eq(three.value, 2);
    cr_assert_float_eq(three.high, 2 + 4.303 / sqrt(3), 1e-9);
    rf_estimate one = rf_estimate_mean((double[]){NAN, 3}, 2);
    cr_assert(one.value == 3 && isnan(one.low));
    cr_assert(isnan(rf_estimate_mean((double[]){NAN}, 1).value));
}
