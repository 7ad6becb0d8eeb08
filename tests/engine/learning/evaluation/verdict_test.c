#include <criterion/criterion.h>

#include "engine/learning/evaluation/verdict.h"
#include "tests/support/codebase.h"

TestSuite(verdict, .timeout = 60);

/* The verdict on a specimen whose second column stands in for the risks. */
static json_t *verdict_on(const rf_specimen *table, uint8_t mark) {
    size_t rows = table->rows->rows;
    memset(table->rows->marks, mark, rows);
    g_autoptr(rf_answers) answers = rf_answers_new(2, rows);
    memset(answers->classes, 0, rows * sizeof(rf_class));
    memcpy(answers->chances + rows, rf_frame_column(table->rows, 1), rows * sizeof(double));
    g_autoptr(rf_verdict) verdict = rf_verdict_new(table->schema);
    rf_examples examples = rf_frame_examples(table->rows);
    rf_verdict_add(verdict, &examples, answers);

    g_autoptr(GString) saved = g_string_new(NULL);
    rf_verdict_save(verdict, saved);
    g_autoptr(rf_verdict) loaded = rf_verdict_new(table->schema);
    rf_verdict_load(loaded, &(rf_reader){saved->str, saved->len, false});
    return rf_verdict_document(loaded);
}

static double end_of(const json_t *verdict, const char *interval, size_t end) {
    return json_number_value(json_array_get(json_object_get(verdict, interval), end));
}

static const char THIRTEEN_ROWS[] =
    "50 .9 bad, 10 .8 bad, 80 .7 bad, 30 .55 bad, 20 .4 bad, 5 .3 bad, 40 .6 good, 60 .4 good, "
    "10 .35 good, 25 .2 good, 15 .1 good, 8 .1 good, 3 .05 good";

/* The expected values are from NumPy and SciPy, over all pairs of rows. */
Test(verdict, gives_newcombes_and_delongs_intervals) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc risk", THIRTEEN_ROWS);
    table->schema->size_column = 0;
    g_autoptr(json_t) verdict = verdict_on(table, RF_MARK_FAIR);
    cr_assert_float_eq(rf_number_at(verdict, "auc"), 0.869048, 1e-6);
    cr_assert_float_eq(rf_number_at(verdict, "size_auc"), 0.607143, 1e-6);
    cr_assert_float_eq(end_of(verdict, "auc_interval", 0), 0.543865, 1e-6);
    cr_assert_float_eq(end_of(verdict, "auc_interval", 1), 0.970192, 1e-6);
    cr_assert_float_eq(end_of(verdict, "gain_interval", 0), -0.061476, 1e-4);
    cr_assert_float_eq(end_of(verdict, "gain_interval", 1), 0.585285, 1e-4);
    cr_assert_str_eq(
        rf_string_at(verdict, "summary"),
        "On 13 fair rows the model beats random (AUC 0.87, 95% interval 0.54 to 0.97) "
        "but is not yet shown to beat size alone (AUC 0.61; difference -0.06 to +0.59).");
}

Test(verdict, says_nothing_of_size_where_there_is_none) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc risk", THIRTEEN_ROWS);
    g_autoptr(json_t) verdict = verdict_on(table, RF_MARK_FAIR);
    cr_assert(json_is_true(json_object_get(verdict, "beats_random")));
    cr_assert(json_is_null(json_object_get(verdict, "beats_size")));
}

Test(verdict, rows_that_were_chosen_or_are_too_few_tell_nothing) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc risk", THIRTEEN_ROWS);
    g_autoptr(json_t) chosen = verdict_on(table, 0);
    cr_assert_eq(rf_integer_at(chosen, "rows"), 0);
    rf_frame_resize(table->rows, 10);
    g_autoptr(json_t) few = verdict_on(table, RF_MARK_FAIR);
    cr_assert(g_str_has_prefix(rf_string_at(few, "summary"), "Too few fair rows"));
    cr_assert(json_is_null(json_object_get(few, "auc")));
}

Test(verdict, chance_seldom_passes_for_skill) {
    size_t over_random = 0, over_size = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(40, (rf_causes){.base = -0.5}, seed);
        g_autoptr(json_t) verdict = verdict_on(table, RF_MARK_FAIR);
        over_random += json_is_true(json_object_get(verdict, "beats_random"));
        over_size += json_is_true(json_object_get(verdict, "beats_size"));
    }
    /* One side of a 95% interval allows 10 of 400. */
    cr_assert(over_random <= 16 && over_size <= 16, "%zu and %zu", over_random, over_size);
}

Test(verdict, counts_all_rows_though_it_keeps_a_sample) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(20000, (rf_causes){.size = 2}, 1);
    g_autoptr(json_t) verdict = verdict_on(table, RF_MARK_FAIR);
    cr_assert_eq(rf_integer_at(verdict, "rows"), 20000);
    cr_assert(strstr(rf_string_at(verdict, "summary"), "but is worse than size alone"));
}
