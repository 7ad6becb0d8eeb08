#include <criterion/criterion.h>

#include "engine/learning/learners/models/model.h"
#include "engine/learning/learners/models/prior.h"
#include "engine/learning/numeric/random.h"
#include "tests/support/specimen.h"

TestSuite(poisson, .timeout = 60);

enum { ROWS = 400 };

static const rf_learner_options OPTIONS = {0};

/* Every other module is hot, and is struck four times as often in each line as a cold one. */
static double true_mean(size_t row) {
    return (double)(10 + row / 2 % 10 * 20) * (row % 2 ? 0.002 : 0.0005);
}

/* `heat` is the value of that column in hot modules, where cold ones have 0. */
static rf_specimen *modules(const char *columns, double heat) {
    g_autoptr(GString) rows = g_string_new(NULL);
    bool heat_first = g_str_has_prefix(columns, "heat");
    for (size_t r = 0; r < ROWS; r++) {
        double size = (double)(10 + r / 2 % 10 * 20), own = r % 2 ? heat : 0;
        g_string_append_printf(rows, "%s%g %zu %g good", r ? "," : "", heat_first ? own : size,
                               r / 20 % 3, heat_first ? size : own);
    }
    rf_specimen *table = rf_specimen_new(columns, rows->str);
    table->schema->goal = g_strdup("bug");
    table->schema->size_column = heat_first ? 2 : 0;
    return table;
}

static void show(rf_learner *learner, const rf_specimen *table) {
    rf_block all = rf_frame_block(table->rows);
    rf_learner_see_sample(learner, &all);
}

/* Defects arrive as a Poisson process, and each counts `share`. */
static void teach_outcomes(rf_learner *learner, rf_specimen *table, size_t outcomes, double periods,
                           double share) {
    rf_random random = {1, 0, 0};
    double counts[ROWS];
    rf_examples outcome = rf_frame_examples(table->rows);
    outcome.counts = counts;
    outcome.periods = periods;
    show(learner, table);
    while (outcomes--) {
        for (size_t r = 0; r < ROWS; r++) {
            counts[r] = 0;
            for (double left = periods * true_mean(r); (left += log(rf_random_unit(&random))) > 0;)
                counts[r] += share;
            table->rows->classes[r] = counts[r] > 0;
        }
        rf_learner_learn(learner, &outcome);
    }
}

static GBytes *fitted_prior(void) {
    g_autoptr(rf_specimen) table = modules("lines noise heat", 5);
    g_autoptr(rf_learner) learner = rf_learner_new("poisson", table->schema, &OPTIONS, NULL);
    teach_outcomes(learner, table, 30, 1, 1);
    return rf_model_bytes(learner, table->schema, &OPTIONS, 0, NULL);
}

static rf_learner *from_prior(const rf_specimen *table) {
    g_autoptr(GBytes) prior = fitted_prior();
    rf_learner *learner = rf_learner_with_prior("poisson", table->schema, &OPTIONS, prior, NULL);
    show(learner, table);
    return learner;
}

/* These defects do not cluster as real ones do, so damped counts overrate the smallest modules. */
static void expect_true_risks(rf_specimen *table, rf_learner *learner) {
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    for (size_t r = 0; r < 20; r++) {
        double ratio = rf_risk_of(answers, r) / -expm1(-true_mean(r));
        cr_expect(ratio > 0.7 && ratio < (r < 4 ? 1.7 : 1.4), "row %zu has %g times its true risk",
                  r, ratio);
    }
}

Test(poisson, gives_the_risk_of_one_period_whatever_the_counts_and_the_outcomes_length) {
    const double cases[][2] = {{1, 1}, {1, 0.25}, {0.5, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rf_specimen) table = modules("lines noise heat", 5);
        g_autoptr(rf_learner) learner = rf_learner_new("poisson", table->schema, &OPTIONS, NULL);
        teach_outcomes(learner, table, 40, cases[i][0], cases[i][1]);
        expect_true_risks(table, learner);
    }
}

Test(poisson, takes_a_prior_by_column_name_onto_another_scale) {
    g_autoptr(rf_specimen) table = modules("heat extra lines", 5000);
    g_autoptr(rf_learner) learner = from_prior(table);
    expect_true_risks(table, learner);
}

Test(poisson, learns_a_column_that_the_prior_lacks) {
    g_autoptr(rf_specimen) table = modules("lines noise coverage_gap", 5);
    g_autoptr(rf_learner) learner = from_prior(table);
    g_autoptr(rf_answers) before = rf_specimen_answers(table, learner);
    cr_expect_eq(rf_risk_of(before, 0), rf_risk_of(before, 1));
    teach_outcomes(learner, table, 20, 1, 1);
    expect_true_risks(table, learner);
}

Test(poisson, twelve_answers_of_found_nothing_hardly_move_a_risk) {
    g_autoptr(rf_specimen) table = modules("lines noise heat", 5);
    g_autoptr(rf_learner) learner = from_prior(table);
    g_autoptr(rf_answers) before = rf_specimen_answers(table, learner);
    for (size_t i = 0; i < 12; i++) {
        rf_examples riskiest = rf_specimen_slice(table, 19 + 20 * i, 1);
        rf_learner_learn(learner, &riskiest);
    }
    g_autoptr(rf_answers) after = rf_specimen_answers(table, learner);
    cr_expect_lt(rf_risk_of(after, 19), rf_risk_of(before, 19));
    for (size_t r = 0; r < ROWS; r++)
        cr_assert_float_eq(rf_risk_of(after, r) / rf_risk_of(before, r), 1, 0.05);
}

Test(poisson, a_period_without_defects_lowers_all_risks_alike) {
    g_autoptr(rf_specimen) table = modules("lines noise heat", 5);
    g_autoptr(rf_learner) learner = from_prior(table);
    g_autoptr(rf_answers) before = rf_specimen_answers(table, learner);
    rf_examples quiet = rf_frame_examples(table->rows);
    quiet.counts = (double[ROWS]){0};
    rf_learner_learn(learner, &quiet);
    g_autoptr(rf_answers) after = rf_specimen_answers(table, learner);
    double factor = log1p(-rf_risk_of(after, 0)) / log1p(-rf_risk_of(before, 0));
    cr_expect_lt(factor, 0.1);
    cr_expect_float_eq(log1p(-rf_risk_of(after, 19)) / log1p(-rf_risk_of(before, 19)), factor,
                       1e-6);
}
