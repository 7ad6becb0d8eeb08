#include <criterion/criterion.h>

#include "engine/learning/learners/buckets.h"
#include "tests/support/specimen.h"

TestSuite(oner, .timeout = 60);

static char *rule_of(const rf_specimen *table, size_t era) {
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "oner", table->rows->rows, era);
    return rf_described(learner);
}

static void expect_rule(const char *columns, const char *rows, const char *expected) {
    g_autoptr(rf_specimen) table = rf_specimen_new(columns, rows);
    g_autofree char *rule = rule_of(table, 1);
    cr_expect_str_eq(rule, expected);
}

Test(oner, a_bucket_needs_six_rows_of_one_class) {
    expect_rule("x",
                "1 good, 2 good, 3 bad, 4 good, 5 good, 6 good, 7 good, 8 good, 10 bad, 11 good, "
                "12 bad, ? bad",
                "x:\n  < 9 -> good\n  >= 9 -> bad\n  missing -> bad\n"
                "Right on 10 of the 12 rows learned.\n");
    expect_rule("x", "1 good, 2 good, 3 good, 4 bad, 5 bad",
                "x:\n  any value -> good\nRight on 3 of the 5 rows learned.\n");
}

Test(oner, L10_L13_picks_the_column_with_fewest_errors_but_none_of_names_or_of_one_value) {
    expect_rule("path: still void team: lang:",
                "a.c 1 ? x c bad, b.c 1 ? y c bad, c.c 1 ? x c good, d.py 1 ? y py good, "
                "e.py 1 ? x py good",
                "lang:\n  c -> bad\n  py -> good\nRight on 4 of the 5 rows learned.\n");
    expect_rule("path: still", "a.c 1 bad, b.c 1 good, c.c 1 bad",
                "Always bad, as no column parts the rows.\n");
}

Test(oner, L13_paths_that_recur_in_a_few_versions_are_still_names) {
    g_autoptr(GString) rows = g_string_new("first 1 good");
    for (size_t r = 0; r < 300; r++)
        g_string_append_printf(rows, ", m%zu.c %zu %s", r / 3, r, r / 3 % 2 ? "bad" : "good");
    g_autoptr(rf_specimen) table = rf_specimen_new("path: x", rows->str);
    g_autofree char *rule = rule_of(table, 1);
    cr_assert(g_str_has_prefix(rule, "x:"));
}

Test(oner, L4_an_unseen_value_gets_the_most_frequent_class) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("lang:", "c good, c good, py bad, py bad, py bad, go good, ? good");
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "oner", 5, 5);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    cr_assert(answers->classes[5] == RF_BAD && answers->classes[6] == RF_BAD);
    cr_assert(rf_risk_of(answers, 0) == 0 && rf_risk_of(answers, 5) == 1);
}

Test(oner, the_rule_mended_row_by_row_is_the_rule_made_at_once) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rf_specimen_shape shape = {20 + seed * 15,          1,
                                   .classes = 2 + seed % 3, .missing = 0.05,
                                   .step = seed % 5 * 0.1,  .seed = seed};
        g_autoptr(rf_specimen) table = rf_specimen_drawn(shape);
        for (size_t r = 0; r < shape.rows; r += 2)
            table->rows->weights[r] = 0.5 * (double)(r % 7);
        g_autofree char *expected = rule_of(table, shape.rows);
        g_autofree char *found = rule_of(table, 1 + seed % 4);
        cr_assert_str_eq(found, expected);
    }
}

Test(oner, past_the_exact_limit_it_stays_small_and_finds_the_cut) {
    size_t rows = 5 * RF_EXACT_VALUES;
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){rows, .numeric = 1});
    for (size_t r = 0; r < rows; r++)
        table->rows->classes[r] = rf_frame_column(table->rows, 0)[r] > 9;
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "oner", rows, 1);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    size_t wrong = 0;
    for (size_t r = 0; r < rows; r++)
        wrong += answers->classes[r] != table->rows->classes[r];
    cr_assert_leq(wrong, rows / 500);
    g_autoptr(GString) bytes = g_string_new(NULL);
    learner->kind->save(learner->state, bytes);
    cr_assert_lt(bytes->len, 100000);
}
