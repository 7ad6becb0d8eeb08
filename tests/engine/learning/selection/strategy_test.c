#include <criterion/criterion.h>

#include "engine/learning/selection/strategy.h"
#include "tests/support/codebase.h"

TestSuite(strategy, .timeout = 120);

static const rf_causes USUAL = {.base = -0.8, .size = 0.8, .churn = 0.6};

/* The rows chosen, which the caller frees. Each must be new, and come with a reason. */
static uint32_t *choose(const char *strategy, const rf_pool *pool, size_t count,
                        const uint32_t *leased, size_t leased_count) {
    rf_random random = {1, 0, 0};
    rf_asking asking = {*pool, leased, leased_count, .random = &random};
    g_autofree rf_choice *choices = g_new(rf_choice, count);
    rf_strategy_named(strategy, NULL)->choose(&asking, count, choices);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < pool->count; i++)
        g_hash_table_add(open, GSIZE_TO_POINTER(pool->rows[i] + 1));
    uint32_t *rows = g_new(uint32_t, count);
    size_t sound = 0;
    for (size_t i = 0; i < count; i++) {
        rows[i] = choices[i].row;
        sound += g_hash_table_remove(open, GSIZE_TO_POINTER(rows[i] + 1)) &&
                 strlen(choices[i].why) > 10 && !strstr(choices[i].why, "nan");
        g_free(choices[i].why);
    }
    cr_assert_eq(sound, count, "%s, choosing %zu of %zu", strategy, count, pool->count);
    return rows;
}

Test(strategy, each_chooses_any_number_with_any_learner_and_any_labels) {
    const char *learners[] = {"probit", "zeror", "nb", "knn", "oner"};
    const size_t counts[] = {1, 70, 450};
    g_autoptr(rf_specimen) table = rf_codebase_drawn(450, USUAL, 1);
    for (size_t n = 0; n < 4 * G_N_ELEMENTS(learners); n++) {
        table->schema->size_column = n % 2 ? RF_NONE : RF_LOC;
        g_autoptr(rf_learner) learner = rf_codebase_teach(table, learners[n / 4], n & 2 ? 30 : 0);
        g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
        for (size_t s = 0; RF_STRATEGIES[s]; s++)
            for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
                g_free(choose(RF_STRATEGIES[s]->name, &own.pool, counts[c], NULL, 0));
    }
}

Test(strategy, a_pool_of_equal_modules_with_no_sample_can_still_be_emptied) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x y", "1 ? good, 1 ? good, 1 ? good");
    g_autoptr(rf_learner) sampled = rf_codebase_teach(table, "probit", 0);
    g_autoptr(rf_learner) blank = rf_specimen_teach(table, "probit", 0, 1);
    for (size_t s = 0; RF_STRATEGIES[s]; s++)
        for (size_t n = 0; n < 2; n++) {
            g_auto(rf_test_pool) own = rf_test_pool_of(table, n ? blank : sampled);
            own.pool.sample.rows *= !n;
            g_free(choose(RF_STRATEGIES[s]->name, &own.pool, 3, NULL, 0));
        }
}

Test(strategy, an_unknown_name_is_refused_with_the_known_ones) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(rf_strategy_named("best", &error));
    cr_assert(strstr(error->message, "informed, random, smallest, uncertainty, likeliest"));
}

Test(strategy, smallest_and_likeliest_search_the_whole_of_a_large_pool) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(20000, USUAL, 1);
    rf_frame_column(table->rows, RF_LOC)[12345] = 0.5;
    rf_frame_column(table->rows, RF_LOC)[17] = NAN;
    for (size_t c = RF_LOC; c <= RF_AGE; c++)
        rf_frame_column(table->rows, c)[19999] = 1e6;
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 0);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autofree uint32_t *smallest = choose("smallest", &own.pool, 2, NULL, 0);
    g_autofree uint32_t *likeliest = choose("likeliest", &own.pool, 2, NULL, 0);
    cr_assert(smallest[0] == 12345 && likeliest[0] == 19999);
}

Test(strategy, uncertainty_asks_near_the_threshold_and_not_near_one_half) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){-2, 1, 0, 0}, 1);
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 300);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    double threshold = 1;
    for (size_t r = 0; r < 1000; r++)
        if (answers->classes[r] == RF_BAD)
            threshold = MIN(threshold, rf_risk_of(answers, r));
    cr_assert_lt(threshold, 0.25);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autofree uint32_t *rows = choose("uncertainty", &own.pool, 5, NULL, 0);
    for (size_t i = 0; i < 5; i++)
        cr_assert_float_eq(rf_risk_of(answers, rows[i]), threshold, 0.02);
}

/* Makes the pool's last 50 modules copies of the one that the strategy likes best. */
static size_t copies_chosen(const char *strategy, const char *learner_name, bool one_is_leased) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(500, USUAL, 1);
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, learner_name, 40);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autofree uint32_t *best = choose(strategy, &own.pool, 1, NULL, 0);
    for (size_t i = 450; i < 500; i++)
        rf_sheet_copy_row(own.sheet, *best, own.sheet, own.rows[i]);
    own.pool.count -= one_is_leased;
    g_autofree uint32_t *rows = choose(strategy, &own.pool, 5, own.rows + 499, one_is_leased);
    size_t copies = 0;
    for (size_t i = 0; i < 5; i++)
        copies +=
            rf_sheet_cell(own.sheet, rows[i], RF_LOC) == rf_sheet_cell(own.sheet, *best, RF_LOC) &&
            rf_sheet_cell(own.sheet, rows[i], RF_AGE) == rf_sheet_cell(own.sheet, *best, RF_AGE);
    return copies;
}

Test(strategy, A7_of_fifty_equal_modules_one_is_asked_about_or_none_while_one_is_leased) {
    const char *strategies[] = {"informed", "uncertainty"}, *learners[] = {"probit", "nb"};
    for (size_t n = 0; n < 4; n++) {
        cr_assert_leq(copies_chosen(strategies[n / 2], learners[n % 2], false), 1);
        cr_assert_eq(copies_chosen(strategies[n / 2], learners[n % 2], true), 0);
    }
}

static double auc_by_asking(const char *strategy, uint64_t seed) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){-1.8, 1, 1, 0}, seed);
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 0);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    for (size_t batch = 0; batch < 6; batch++) {
        g_autofree uint32_t *rows = choose(strategy, &own.pool, 5, NULL, 0);
        for (size_t i = 0; i < 5; i++) {
            rf_examples example = rf_specimen_slice(table, rows[i], 1);
            rf_learner_learn(learner, &example);
            size_t place = 0;
            while (own.rows[place] != rows[i])
                place++;
            own.rows[place] = own.rows[--own.pool.count];
        }
    }
    return rf_codebase_auc(table, learner);
}

Test(strategy, informed_learns_more_from_thirty_labels_than_random) {
    double lead = 0;
    for (uint64_t seed = 0; seed < 12; seed++)
        lead += (auc_by_asking("informed", seed) - auc_by_asking("random", seed)) / 12;
    cr_assert_gt(lead, 0.005);
}
