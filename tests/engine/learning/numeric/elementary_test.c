#include <criterion/criterion.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/random.h"

TestSuite(elementary, .timeout = 60);

static void assert_close(double found, double expected, double relative_error) {
    if (!(fabs(found - expected) <= relative_error * fabs(expected)))
        cr_assert_fail("%.17g is not %.17g", found, expected);
}

Test(elementary, agree_with_libm_over_their_whole_range) {
    rf_random random = {1, 0, 0};
    for (int i = 0; i < 100000; i++) {
        double power = (2 * rf_random_unit(&random) - 1) * (i % 2 ? 708 : 1);
        double x = exp(power);
        assert_close(rf_exp(power), x, 1e-15);
        assert_close(rf_log(x), log(x), 1e-15);
        assert_close(rf_log1p(x), log1p(x), 1e-15);
        float narrow_power = (float)(power * 87 / 708);
        float narrow = expf(narrow_power);
        assert_close(rf_expf(narrow_power), narrow, 5e-7);
        assert_close(rf_logf(narrow), logf(narrow), 5e-7);
    }
}

Test(elementary, are_right_at_the_edges) {
    cr_assert(rf_exp(0) == 1 && rf_expf(0) == 1 && rf_log(1) == 0 && rf_logf(1) == 0);
    cr_assert(rf_exp(-INFINITY) == 0 && rf_exp(-1e300) == 0 && rf_expf(-200) == 0);
    cr_assert(rf_exp(1e300) == INFINITY && rf_expf(INFINITY) == INFINITY);
    cr_assert(rf_log(0) == -INFINITY && rf_logf(0) == -INFINITY && rf_log1p(0) == 0);
    cr_assert(rf_log(INFINITY) == INFINITY && rf_logf(INFINITY) == INFINITY);
    cr_assert(isnan(rf_log(-1)) && isnan(rf_logf(-1)) && isnan(rf_log1p(NAN)));
    cr_assert(isnan(rf_exp(NAN)) && isnan(rf_expf(NAN)) && isnan(rf_log(NAN)) &&
              isnan(rf_logf(NAN)));
    assert_close(rf_log(5e-324), log(5e-324), 1e-15);
    assert_close(rf_logf(1e-44F), logf(1e-44F), 5e-7);
}
