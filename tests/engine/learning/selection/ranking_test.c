#include <criterion/criterion.h>

#include "engine/learning/numeric/sort.h"
#include "engine/learning/selection/ranking.h"
#include "tests/support/codebase.h"

TestSuite(ranking, .timeout = 60);

static const rf_causes USUAL = {.base = -0.8, .size = 0.8, .churn = 0.6};

Test(ranking, any_top_equals_the_start_of_a_full_sort_and_ties_go_to_the_lower_row) {
    enum { ROWS = 3000 };
    const char *learners[] = {"probit", "knn"};
    g_autoptr(rf_specimen) table = rf_codebase_drawn(ROWS, USUAL, 1);
    for (size_t l = 0; l < G_N_ELEMENTS(learners); l++) {
        g_autoptr(rf_learner) learner = rf_codebase_teach(table, learners[l], 50);
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
        double safety[ROWS];
        uint32_t order[ROWS];
        for (size_t r = 0; r < ROWS; r++)
            safety[r] = -rf_risk_of(answers, r);
        rf_argsort(safety, ROWS, order);
        for (size_t count = 3; count <= ROWS; count *= 10) {
            g_autofree rf_ranked *top = g_new(rf_ranked, count);
            rf_pool_rank(&own.pool, RF_BY_RISK, count, top);
            size_t right = 0;
            for (size_t n = 0; n < count; n++)
                right += top[n].row == order[n] && top[n].risk == -safety[order[n]];
            cr_assert_eq(right, count);
        }
    }
}

Test(ranking, A9_density_is_finite_and_puts_modules_with_nothing_to_read_last) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(500, USUAL, 1);
    for (size_t r = 0; r < 20; r++)
        rf_frame_column(table->rows, RF_LOC)[r] = 0;
    rf_frame_column(table->rows, RF_LOC)[20] = NAN;
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 100);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    rf_ranked top[500];
    rf_pool_rank(&own.pool, RF_BY_DENSITY, 500, top);
    for (size_t n = 0; n < 500; n++) {
        cr_assert(isfinite(top[n].merit) && (!n || top[n].merit <= top[n - 1].merit));
        cr_assert_eq(top[n].size == 0, n >= 480);
        if (top[n].size > 100)
            cr_assert_eq(top[n].merit, top[n].risk / top[n].size);
    }
}

Test(ranking, with_no_answers_size_decides) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("loc", "30 good, ? good, 90 good, 0 good, 5 good");
    table->schema->size_column = 0;
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "nb", 0);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    const uint32_t expected[][5] = {[RF_BY_RISK] = {2, 0, 4, 3, 1},
                                    [RF_BY_DENSITY] = {4, 0, 1, 2, 3},
                                    [RF_BY_SMALLNESS] = {3, 4, 0, 2, 1}};
    for (rf_order order = 0; order < G_N_ELEMENTS(expected); order++) {
        rf_ranked top[5];
        rf_pool_rank(&own.pool, order, 5, top);
        for (size_t n = 0; n < 5; n++)
            cr_assert(top[n].row == expected[order][n] && isnan(top[n].risk) &&
                      isnan(top[n].merit));
    }
}
