#include <criterion/criterion.h>
#include <math.h>

#include "engine/learning/numeric/minimize.h"

TestSuite(minimize, .timeout = 60);

/* Rosenbrock's curved valley, whose floor is at (1, 1). The context counts the calls. */
static double valley(void *context, const double *point, double *gradient) {
    ++*(size_t *)context;
    double across = point[1] - point[0] * point[0];
    gradient[0] = -400 * across * point[0] - 2 * (1 - point[0]);
    gradient[1] = 200 * across;
    return 100 * across * across + (1 - point[0]) * (1 - point[0]);
}

Test(minimize, follows_a_curved_valley_to_its_floor_and_stops_there) {
    size_t calls = 0;
    double point[] = {-1.2, 1};
    rf_minimize(&(rf_objective){valley, &calls, 2}, point, 10000, 1e-12);
    cr_assert(fabs(point[0] - 1) < 1e-6 && fabs(point[1] - 1) < 1e-6);
    cr_assert_lt(calls, 150, "%zu calls", calls);
}

Test(minimize, keeps_to_its_budget) {
    size_t calls = 0;
    rf_minimize(&(rf_objective){valley, &calls, 2}, (double[]){-1.2, 1}, 7, 0);
    cr_assert_eq(calls, 7);
}
