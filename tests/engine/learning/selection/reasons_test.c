#include <criterion/criterion.h>

#include "engine/learning/selection/reasons.h"
#include "tests/support/codebase.h"

TestSuite(reasons, .timeout = 60);

static char *why_of(const rf_specimen *table, const char *learner_name, size_t labels,
                    uint32_t row) {
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, learner_name, labels);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(&own.pool);
    return rf_reasons_why(reasons, row);
}

static void assert_why(char *why, const char *expected) {
    g_autofree char *taken = why;
    cr_assert_str_eq(taken, expected);
}

static const char FIVE_ROWS[] = "10 7 good, 20 7 good, 30 7 good, 40 7 bad, 1500.2 7 bad";

Test(reasons, name_the_measure_its_value_and_its_place) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc constant", FIVE_ROWS);
    assert_why(why_of(table, "probit", 0, 4), "loc 1500, above 80% of modules");
    assert_why(why_of(table, "probit", 0, 1), "risk lowered by loc 20, below 60% of modules");
    assert_why(why_of(table, "probit", 0, 2), "no one measure accounts for its risk");
}

Test(reasons, claim_nothing_of_a_model_that_has_no_answer_or_ignores_the_measures) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc constant", FIVE_ROWS);
    table->schema->size_column = 0;
    assert_why(why_of(table, "nb", 0, 3),
               "the model has no answer yet; loc 40, above 60% of modules");
    assert_why(why_of(table, "zeror", 5, 4), "no one measure accounts for its risk");
}

Test(reasons, follow_what_the_model_uses_rather_than_what_is_most_extreme) {
    const struct {
        rf_causes causes;
        const char *start;
    } cases[] = {{{.base = -2, .churn = -3}, "churn 8, below 9"},
                 {{.base = -2, .language = 5}, "language c, as in 3"}};
    for (size_t n = 0; n < 2 * G_N_ELEMENTS(cases); n++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, cases[n / 2].causes, 2);
        rf_frame *rows = table->rows;
        const double cells[] = {150, 20, 8, 1000, 0};
        for (size_t c = 0; c < rows->columns; c++)
            rf_frame_column(rows, c)[999] = cells[c];
        /* The commonest language is the typical one. */
        for (size_t r = 900; r < 999; r++)
            rf_frame_column(rows, RF_LANGUAGE)[r] = 1;
        g_autofree char *why = why_of(table, n % 2 ? "oner" : "probit", 400, 999);
        cr_assert(g_str_has_prefix(why, cases[n / 2].start), "%s", why);
    }
}

Test(reasons, an_effect_is_the_fall_in_risk_when_the_value_is_made_typical) {
    g_autoptr(rf_specimen) table = rf_specimen_new(
        "loc fanout lang:", "10 1 c good, 20 5 c good, 30 2 c bad, 90 ? py bad, 30 ? py bad");
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 4);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(&own.pool);
    g_autoptr(json_t) measures = rf_reasons_measures(reasons, 3);
    const json_t *loc = json_array_get(measures, 0), *fanout = json_array_get(measures, 1);
    cr_assert_eq(rf_number_at(loc, "effect"), rf_risk_of(answers, 3) - rf_risk_of(answers, 4));
    cr_assert_eq(rf_number_at(loc, "percentile"), 80);
    cr_assert(isnan(rf_number_at(fanout, "value")) && isnan(rf_number_at(fanout, "effect")));
    cr_assert_str_eq(rf_string_at(json_array_get(measures, 2), "value"), "py");
}

Test(reasons, every_measure_of_a_wide_table_gets_its_effect) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = 50, .numeric = 200});
    g_autoptr(rf_learner) learner = rf_codebase_teach(table, "probit", 0);
    g_auto(rf_test_pool) own = rf_test_pool_of(table, learner);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(&own.pool);
    g_autoptr(json_t) measures = rf_reasons_measures(reasons, 0);
    for (size_t c = 0; c < 200; c++) {
        const json_t *measure = json_array_get(measures, c);
        double side = rf_number_at(measure, "percentile") - 49;
        cr_assert_gt(side * rf_number_at(measure, "effect"), 0);
    }
}
