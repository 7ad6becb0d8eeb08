#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/sort.h"

TestSuite(sort, .timeout = 60);

Test(sort, puts_missing_values_last_and_keeps_ties_in_their_order) {
    const double values[] = {0, NAN, INFINITY, -0.0, -2, -NAN, 5e-324, -INFINITY, -2};
    uint32_t order[9];
    cr_assert_eq(rf_argsort(values, 9, order), 7);
    cr_assert_arr_eq(order, ((uint32_t[]){7, 4, 8, 0, 3, 6, 2, 1, 5}), sizeof order);
}

Test(sort, works_in_place_and_on_nothing) {
    double values[] = {3, NAN, -1, 2};
    cr_assert_eq(rf_sort(values, 0), 0);
    cr_assert_eq(rf_sort(values, 4), 3);
    cr_assert(values[0] == -1 && values[1] == 2 && values[2] == 3 && isnan(values[3]));
}

Test(sort, orders_ties_and_near_ties_at_every_size) {
    rf_random random = {1, 0, 0};
    for (size_t count = 1; count < 30000; count += count / 3 + 1) {
        g_autofree double *values = g_new(double, count);
        g_autofree uint32_t *order = g_new(uint32_t, count);
        size_t spread = 1 + rf_random_below(&random, count);
        for (size_t i = 0; i < count; i++)
            values[i] = (double)rf_random_below(&random, spread) - 3 +
                        1e-11 * (double)rf_random_below(&random, 4);
        cr_assert_eq(rf_argsort(values, count, order), count);
        for (size_t i = 1; i < count; i++) {
            double before = values[order[i - 1]];
            if (!(before < values[order[i]] ||
                  (before == values[order[i]] && order[i - 1] < order[i])))
                cr_assert_fail("out of order at %zu of %zu", i, count);
        }
    }
}
