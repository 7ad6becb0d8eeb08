#include <criterion/criterion.h>

#include "engine/learning/evaluation/verdict.h"
#include "tests/support/codebase.h"

TestSuite(verdict, .timeout = 60);

/* The verdict on a specimen whose second column stands in for the risks. */
static json_t *verdict_on(const rf_specimen *table, bool is_proven) {
    g_autoptr(rf_verdict) verdict = rf_verdict_new(table->schema);
    for (size_t r = 0; r < table->rows->rows; r++) {
        rf_examples row = rf_specimen_slice(table, r, 1);
        rf_verdict_count(verdict, *row.classes == table->schema->target);
        rf_verdict_add(verdict, &row, rf_frame_column(table->rows, 1)[r]);
    }
    g_autoptr(GString) saved = g_string_new(NULL);
    rf_verdict_save(verdict, saved);
    g_autoptr(rf_verdict) loaded = rf_verdict_new(table->schema);
    rf_verdict_load(loaded, &(rf_reader){saved->str, saved->len, false});
    return rf_verdict_document(loaded, is_proven);
}

static double end_of(const json_t *verdict, const char *interval, size_t end) {
    return json_number_value(json_array_get(json_object_get(verdict, interval), end));
}

static const char THIRTEEN_ROWS[] =
    "50 .9 bad, 40 .6 good, 10 .8 bad, 60 .4 good, 80 .7 bad, 10 .35 good, 25 .2 good, 30 .55 bad, "
    "15 .1 good, 8 .1 good, 3 .05 good, 20 .4 bad, 5 .3 bad";

/* The expected values are from NumPy and SciPy, over all pairs of rows. */
Test(verdict, gives_newcombes_and_delongs_intervals) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc risk", THIRTEEN_ROWS);
    table->schema->size_column = 0;
    g_autoptr(json_t) verdict = verdict_on(table, true);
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
    g_autoptr(json_t) verdict = verdict_on(table, true);
    cr_assert(json_is_true(json_object_get(verdict, "beats_random")));
    cr_assert(json_is_null(json_object_get(verdict, "beats_size")));
}

Test(verdict, too_few_rows_tell_nothing) {
    g_autoptr(rf_specimen) table = rf_specimen_new("loc risk", THIRTEEN_ROWS);
    rf_frame_resize(table->rows, 10);
    g_autoptr(json_t) few = verdict_on(table, false);
    cr_assert(g_str_has_prefix(rf_string_at(few, "summary"), "Too few fair rows"));
    cr_assert(json_is_null(json_object_get(few, "auc")));
}

Test(verdict, chance_seldom_passes_for_skill) {
    size_t over_random = 0, over_size = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(40, (rf_causes){.base = -0.5}, seed);
        g_autoptr(json_t) verdict = verdict_on(table, false);
        over_random += json_is_true(json_object_get(verdict, "beats_random"));
        over_size += json_is_true(json_object_get(verdict, "beats_size"));
    }
    /* One side of a 95% interval allows 10 of 400. */
    cr_assert(over_random <= 16 && over_size <= 16, "%zu and %zu", over_random, over_size);
}

Test(verdict, counts_all_rows_though_it_compares_the_later_half) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(20000, (rf_causes){.size = 2}, 1);
    g_autoptr(json_t) verdict = verdict_on(table, true);
    cr_assert_eq(rf_integer_at(verdict, "rows"), 20000);
    cr_assert_float_eq(rf_number_at(verdict, "compared_rows"), 10500, 1000);
    cr_assert_str_eq(rf_string_at(verdict, "against_size"), "worse");
}
