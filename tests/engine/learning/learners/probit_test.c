#include <criterion/criterion.h>

#include "engine/learning/learners/probit/posterior.h"
#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/statistics.h"
#include "tests/support/codebase.h"

TestSuite(probit, .timeout = 120);

static const rf_causes USUAL = {.base = -0.8, .size = 0.8, .churn = 0.6};

static void learn(rf_learner *learner, const rf_specimen *table, size_t first, size_t rows,
                  uint8_t mark) {
    memset(table->rows->marks + first, mark, rows);
    for (size_t r = first; r < first + rows; r++) {
        rf_examples example = rf_specimen_slice(table, r, 1);
        rf_learner_learn(learner, &example);
    }
}

static double auc_after(const rf_specimen *table, size_t labels) {
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", labels);
    return rf_codebase_auc(table, learner);
}

/* The expected values are SciPy's, by quadrature of the exact posterior. */
Test(probit, one_update_gives_the_moments_of_the_exact_posterior) {
    g_autoptr(rf_posterior) belief = rf_posterior_new(1);
    *belief->mean = 0.5;
    *belief->covariance = 2;
    double log_chance = rf_posterior_update(belief, &(double){1.5}, false, 1);
    cr_assert_float_eq(log_chance, -0.93624955, 1e-7);
    cr_assert_float_eq(*belief->mean, -0.57355095, 1e-7);
    cr_assert_float_eq(*belief->covariance, 1.16955364, 1e-7);
}

Test(probit, chances_follow_the_normal_distribution_far_into_its_tail) {
    g_autoptr(rf_posterior) belief = rf_posterior_new(1);
    *belief->mean = sqrt(3);
    for (int tenths = -250; tenths < 80; tenths++) {
        double x = tenths / 10.0, chance;
        rf_posterior_chances(belief, &x, 1, &chance);
        cr_assert_float_eq(chance / (erfc(-x * M_SQRT1_2) / 2), 1.0, 1e-8);
    }
}

Test(probit, orders_by_bigness_before_any_label_with_or_without_a_size_column) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(2000, (rf_causes){.size = 2}, 1);
    cr_assert_gt(auc_after(table, 0), 0.9);
    table->schema->size_column = RF_NONE;
    cr_assert_gt(auc_after(table, 0), 0.85);
}

Test(probit, labels_overrule_a_wrong_prior) {
    const rf_causes others[] = {{.size = -2}, {.churn = -2}, {.base = -1.5, .language = 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(2000, others[i], i);
        cr_assert_gt(auc_after(table, 60), 0.88, "causes %zu", i);
    }
}

Test(probit, learns_a_boundary_that_no_line_draws) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(2000, USUAL, 1);
    for (size_t r = 0; r < 2000; r++)
        table->rows->classes[r] = (rf_frame_column(table->rows, RF_LOC)[r] > 150) !=
                                  (rf_frame_column(table->rows, RF_AGE)[r] > 500);
    cr_assert_gt(auc_after(table, 300), 0.85);
}

Test(probit, missing_cells_cost_little) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(2000, USUAL, 2);
    double whole = auc_after(table, 200);
    rf_random random = {1, 0, 0};
    for (size_t c = 0; c < table->rows->columns; c++)
        for (size_t r = 0; r < 2000; r++)
            if (rf_random_unit(&random) < 0.2)
                rf_frame_column(table->rows, c)[r] = NAN;
    cr_assert_gt(auc_after(table, 200), whole - 0.04);
}

Test(probit, risks_are_calibrated) {
    enum { BINS = 5 };
    double counts[BINS] = {0}, said[BINS] = {0}, seen[BINS] = {0};
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(2000, USUAL, seed);
        g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 150);
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        for (size_t r = 150; r < 2000; r++) {
            size_t bin = (size_t)(rf_risk_of(answers, r) * (BINS - 1e-9));
            counts[bin]++;
            said[bin] += rf_risk_of(answers, r);
            seen[bin] += table->rows->classes[r] == RF_BAD;
        }
    }
    for (size_t bin = 0; bin < BINS; bin++)
        cr_assert_float_eq(seen[bin] / counts[bin], said[bin] / counts[bin], 0.05, "bin %zu", bin);
}

Test(probit, a_rare_target_is_flagged_well_below_one_half) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(3000, (rf_causes){-2, 1, 0, 0}, 1);
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 300);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    double rows[2] = {0}, right[2] = {0};
    for (size_t r = 0; r < 3000; r++) {
        rows[table->rows->classes[r]]++;
        right[table->rows->classes[r]] += answers->classes[r] == table->rows->classes[r];
    }
    cr_assert(right[RF_GOOD] > 0.68 * rows[RF_GOOD] && right[RF_BAD] > 0.68 * rows[RF_BAD]);
}

Test(probit, reference_rows_teach_until_local_labels_contradict_them) {
    g_autoptr(rf_specimen) here = rf_codebase_drawn(1000, (rf_causes){.churn = 2}, 1);
    g_autoptr(rf_specimen) alike = rf_codebase_drawn(5000, (rf_causes){.churn = 2}, 2);
    g_autoptr(rf_specimen) unlike = rf_codebase_drawn(5000, (rf_causes){.churn = -2}, 3);
    g_autoptr(rf_learner) helped = rf_codebase_teach(here, "probit", 0);
    learn(helped, alike, 0, 5000, RF_MARK_REFERENCE);
    cr_assert_gt(rf_codebase_auc(here, helped), 0.92);
    learn(helped, here, 0, 5, 0);
    cr_assert_gt(rf_codebase_auc(here, helped), 0.9);

    g_autoptr(rf_learner) misled = rf_codebase_teach(here, "probit", 0);
    learn(misled, unlike, 0, 5000, RF_MARK_REFERENCE);
    cr_assert_lt(rf_codebase_auc(here, misled), 0.1);
    learn(misled, here, 0, 40, 0);
    cr_assert_gt(rf_codebase_auc(here, misled), 0.8);
}

Test(probit, reference_rows_that_come_after_local_labels_teach_too) {
    g_autoptr(rf_specimen) here = rf_codebase_drawn(1000, (rf_causes){.churn = -2}, 1);
    g_autoptr(rf_specimen) alike = rf_codebase_drawn(500, (rf_causes){.churn = -2}, 2);
    g_autoptr(rf_learner) learner = rf_codebase_teach(here, "probit", 4);
    cr_assert_lt(rf_codebase_auc(here, learner), 0.75);
    learn(learner, alike, 0, 500, RF_MARK_REFERENCE);
    cr_assert_gt(rf_codebase_auc(here, learner), 0.9);
}

Test(probit, what_it_forgot_in_a_false_alarm_comes_back) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){.churn = -2}, 1);
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 300);
    learner->kind->forget(learner->state);
    cr_assert_lt(rf_codebase_auc(table, learner), 0.6);
    learn(learner, table, 300, 6, 0);
    cr_assert_gt(rf_codebase_auc(table, learner), 0.9);
}

Test(probit, a_sample_of_a_grown_table_keeps_what_the_labels_taught) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){.churn = -2}, 1);
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "probit", 1, 1);
    learn(learner, table, 1, 99, 0);
    cr_assert_gt(rf_codebase_auc(table, learner), 0.87);
    rf_block all = rf_frame_block(table->rows);
    rf_learner_see_sample(learner, &all);
    cr_assert_gt(rf_codebase_auc(table, learner), 0.87);
}

static double mean_risk(const rf_specimen *table, rf_learner *learner) {
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    return rf_mean(answers->chances + RF_BAD * answers->stride, table->rows->rows);
}

static double share_bad(const rf_specimen *table) {
    double bad = 0;
    for (size_t r = 0; r < table->rows->rows; r++)
        bad += table->rows->classes[r] == RF_BAD;
    return bad / (double)table->rows->rows;
}

Test(probit, a_file_sorted_by_class_is_learned_like_any_other) {
    const struct {
        size_t rows, era, first_class;
    } RUNS[] = {{250, 1, RF_GOOD}, {900, 1, RF_BAD}, {7000, 7000, RF_GOOD}, {24000, 50, RF_GOOD}};
    for (size_t i = 0; i < G_N_ELEMENTS(RUNS); i++) {
        size_t rows = RUNS[i].rows;
        g_autoptr(rf_specimen) table = rf_codebase_drawn(rows, USUAL, 1);
        g_autoptr(rf_frame) sorted = rf_frame_new(table->rows->columns);
        rf_examples all = rf_frame_examples(table->rows);
        for (size_t turn = 0; turn < 2; turn++)
            for (uint32_t r = 0; r < rows; r++)
                if (all.classes[r] == (RUNS[i].first_class ^ turn))
                    rf_frame_append(sorted, &all, &r, 1);
        g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 0);
        rf_examples examples = rf_frame_examples(sorted);
        for (size_t first = 0; first < rows; first += RUNS[i].era) {
            rf_examples era = rf_examples_slice(&examples, first, RUNS[i].era);
            rf_learner_learn(learner, &era);
        }
        cr_expect_float_eq(mean_risk(table, learner), share_bad(table), 0.03, "%zu rows", rows);
        cr_expect_gt(rf_codebase_auc(table, learner), auc_after(table, MIN(rows, 4000U)) - 0.02);
    }
}

Test(probit, a_settled_model_follows_modules_that_have_changed) {
    g_autoptr(rf_specimen) old = rf_codebase_drawn(5000, (rf_causes){.size = 2}, 1);
    g_autoptr(rf_specimen) later = rf_codebase_drawn(3000, (rf_causes){.churn = 2}, 2);
    for (size_t r = 0; r < old->rows->rows; r++)
        rf_frame_column(old->rows, RF_CHURN)[r] = NAN;
    g_autoptr(rf_learner) learner = rf_codebase_teach(old, "probit", 5000);
    rf_block sample = rf_specimen_slice(later, 0, 1000).block;
    rf_learner_see_sample(learner, &sample);
    learn(learner, later, 0, 3000, 0);
    cr_assert_gt(rf_codebase_auc(later, learner), 0.75);
}

Test(probit, tells_several_classes_apart) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = 1000, .numeric = 8, .classes = 5, .seed = 1});
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 300);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    size_t right = 0;
    for (size_t r = 300; r < 1000; r++)
        right += answers->classes[r] == table->rows->classes[r];
    cr_assert_gt(right, 0.85 * 700);
}

/* Has every class but the last in its first rows; the next row is given `class`. */
static rf_answers *answers_after_a_label_of(const rf_specimen *table, size_t first,
                                            rf_class class) {
    table->rows->classes[first] = class;
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", first + 1);
    return rf_specimen_answers(table, learner);
}

Test(probit, a_new_class_does_not_have_the_others_fitted_again) {
    enum { ROWS = 400, FIRST = 300, LATE = 4, OTHER = 3 };
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = ROWS, .numeric = 8, .classes = 5, .seed = 1});
    rf_class target = table->schema->target;
    cr_assert_lt(target, OTHER);
    for (size_t r = 0; r < FIRST; r++)
        table->rows->classes[r] = MIN(table->rows->classes[r], OTHER);
    g_autoptr(rf_answers) known = answers_after_a_label_of(table, FIRST, OTHER);
    g_autoptr(rf_answers) novel = answers_after_a_label_of(table, FIRST, LATE);
    for (size_t r = 0; r < ROWS; r++) {
        double known_odds = known->chances[target * ROWS + r] / known->chances[r];
        double novel_odds = novel->chances[target * ROWS + r] / novel->chances[r];
        cr_assert_float_eq(known_odds / novel_odds, 1, 1e-12);
    }
    cr_assert_eq(known->chances[LATE * known->stride + FIRST], 0);
    cr_assert_gt(novel->chances[LATE * novel->stride + FIRST], 0);
}

Test(probit, finds_the_one_column_that_matters_among_a_thousand) {
    enum { ROWS = 700, COLUMN = 777 };
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = ROWS, .numeric = 1000, .seed = 1});
    rf_random random = {2, 0, 0};
    for (size_t r = 0; r < ROWS; r++) {
        table->rows->classes[r] = rf_random_below(&random, 2);
        rf_frame_column(table->rows, COLUMN)[r] =
            table->rows->classes[r] + 2 * rf_random_unit(&random);
    }
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 200);
    rf_frame *all = table->rows;
    rf_frame rest = {all->columns,       ROWS - 200, all->stride, all->cells + 200,
                     all->classes + 200, NULL,       NULL};
    /* That column alone has an AUC of 7/8. */
    cr_assert_gt(rf_codebase_auc(&(rf_specimen){table->schema, &rest}, learner), 0.8);
}

Test(probit, describes_its_prior_and_its_strongest_weights) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, (rf_causes){.size = 1, .churn = -2}, 1);
    g_autoptr(rf_learner) fresh = rf_codebase_teach(table, "probit", 0);
    g_autofree char *before = rf_described(fresh);
    cr_assert(strstr(before, "bigger is riskier") && strstr(before, "weights: loc +"), "%s",
              before);
    g_autoptr(rf_learner) taught = rf_codebase_teach(table, "probit", 300);
    g_autofree char *after = rf_described(taught);
    cr_assert(strstr(after, "300 local labels") && strstr(after, "weights: churn -"), "%s", after);
}
