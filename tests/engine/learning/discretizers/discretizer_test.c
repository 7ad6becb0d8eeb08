#include "engine/learning/discretizers/discretizer.h"

#include <criterion/criterion.h>
#include <float.h>

#include "engine/learning/numeric/random.h"

TestSuite(discretizers, .timeout = 60);

#define VALUES(...)                                        \
    (&(rf_observations){.values = (double[]){__VA_ARGS__}, \
                        .count = G_N_ELEMENTS(((double[]){__VA_ARGS__}))})

static void expect_bins(const char *spec, const rf_observations *column, const char *expected) {
    g_autoptr(rf_bins) bins = rf_discretize(spec, column);
    g_auto(GStrv) names = rf_bins_names(bins);
    g_autofree char *found = g_strjoinv(" ", names);
    cr_expect_str_eq(found, expected, "%s gave %s, not %s", spec, found, expected);
    cr_expect_eq(bins->count, g_strv_length(names));
}

static void expect_numbers(const char *spec, const rf_observations *column, const char *expected) {
    g_autoptr(rf_bins) bins = rf_discretize(spec, column);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < column->count; i++) {
        double number;
        rf_bins_apply(bins, &column->values[i], 1, &number);
        g_string_append_c(found, isnan(number) ? '?' : (char)('0' + number));
    }
    cr_expect_str_eq(found->str, expected, "%s gave %s, not %s", spec, found->str, expected);
}

Test(discretizers, L12_equal_values_share_a_bin_and_no_bin_is_empty) {
    double values[100] = {0};
    for (int i = 1; i <= 10; i++)
        values[89 + i] = i;
    rf_observations column = {.values = values, .count = 100};
    expect_bins("frequency:4", &column, "(-inf..0.5] (0.5..3.5] (3.5..7.5] (7.5..inf)");
    for (size_t i = 0; i < 100; i++)
        values[i] = -values[i];
    expect_bins("frequency:4", &column, "(-inf..-7.5] (-7.5..-3.5] (-3.5..-0.5] (-0.5..inf)");
    expect_bins("frequency:4", VALUES(0, 0, 0, 0, 0, 7), "(-inf..3.5] (3.5..inf)");
}

Test(discretizers, L12_holds_for_any_ties_and_weights) {
    rf_random random = {12, 0, 0};
    for (size_t trial = 0; trial < 500; trial++) {
        double values[200], weights[200], numbers[200], sizes[20] = {0};
        size_t count = 1 + rf_random_below(&random, 200), wanted = 1 + rf_random_below(&random, 20);
        g_autoptr(GHashTable) distinct = g_hash_table_new(g_double_hash, g_double_equal);
        for (size_t i = 0; i < count; i++) {
            values[i] = floor(pow(rf_random_unit(&random), 1 + trial % 9) * 40);
            weights[i] = trial % 2 ? 1 : exp(8 * rf_random_unit(&random));
            g_hash_table_add(distinct, &values[i]);
        }
        g_autofree char *spec = g_strdup_printf("%sfrequency:%zu", trial % 3 ? "" : "log-", wanted);
        g_autoptr(rf_bins) bins =
            rf_discretize(spec, &(rf_observations){values, count, .weights = weights});
        cr_assert_eq(bins->count, MIN(wanted, g_hash_table_size(distinct)), "trial %zu", trial);
        rf_bins_apply(bins, values, count, numbers);
        for (size_t i = 0; i < count; i++)
            sizes[(size_t)numbers[i]]++;
        for (size_t b = 0; b < bins->count; b++)
            cr_assert_gt(sizes[b], 0, "trial %zu", trial);
    }
}

Test(discretizers, the_default_number_of_bins_is_the_root_of_the_rows) {
    expect_numbers("frequency", VALUES(9, 8, 7, 6, 5, 4, 3, 2, 1), "222111000");
    expect_bins("width", VALUES(0, 1, 2, 10), "(-inf..5] (5..inf)");
}

Test(discretizers, a_value_on_a_cut_is_in_the_bin_below_and_a_missing_one_in_none) {
    expect_numbers("width:5", VALUES(0, 2, 2.1, NAN, 10), "001?4");
}

Test(discretizers, the_log_copes_with_zeros_and_negatives) {
    expect_bins("log-width:3", VALUES(0, 5, 999), "(-inf..9] (9..99] (99..inf)");
    expect_bins("log-width:4", VALUES(-99, 99), "(-inf..-9] (-9..0] (0..9] (9..inf)");
    expect_bins("log-frequency:2", VALUES(0, 0, 99, 99), "(-inf..9] (9..inf)");
}

Test(discretizers, a_constant_or_missing_column_has_one_bin) {
    for (const rf_discretizer_kind *kind = RF_DISCRETIZER_KINDS; kind->name; kind++) {
        rf_observations column = {(double[]){3, 3, 3, 3}, 4, NULL, (rf_class[]){0, 1, 0, 1}, 2};
        expect_bins(kind->name, &column, "(-inf..inf)");
        column.values = (double[]){NAN, NAN, NAN, NAN};
        expect_bins(kind->name, &column, "(-inf..inf)");
    }
}

Test(discretizers, extreme_and_neighbouring_values_are_parted_and_named_apart) {
    expect_numbers("width:2", VALUES(-DBL_MAX, DBL_MAX), "01");
    expect_numbers("frequency:2", VALUES(DBL_MAX / 2, DBL_MAX), "01");
    expect_numbers("frequency:3", VALUES(1, 1 + DBL_EPSILON, 1 + 2 * DBL_EPSILON), "012");
    expect_bins("frequency:3", VALUES(1e9, 1e9 + 1, 1e9 + 2),
                "(-inf..1000000000.5] (1000000000.5..1000000001.5] (1000000001.5..inf)");
}

Test(discretizers, weights_count_as_rows) {
    rf_observations column = *VALUES(1, 2, 3, 4, 100);
    column.weights = (double[]){3, 1, 1, 1, 0};
    expect_bins("frequency:2", &column, "(-inf..1.5] (1.5..inf)");
    expect_bins("width:3", &column, "(-inf..2] (2..3] (3..inf)");
}

Test(discretizers, the_first_clause_of_a_rule_that_holds_names_the_bin) {
    expect_numbers("0=good,*=bad", VALUES(0, 1, -1, 1e-300, NAN), "0111?");
    expect_numbers(" <1 = low, 1..3=mid,>=5=high,4=low", VALUES(0.9, 1, 3, 3.5, 4, 5), "011?02");
    expect_numbers("<=2=a,>2=b", VALUES(2, 2.001), "01");
    expect_bins("0=good,1=bad,*=good", VALUES(0), "good bad");
}

/* Cutting 0011 saves 4 bits, and costs log2(3) + log2(7) − 2 = 2.39. Cutting 0101 anywhere saves
 * at most 1.25. */
Test(discretizers, an_entropy_cut_must_repay_its_cost) {
    rf_observations column = {(double[]){1, 2, 3, 4}, 4, NULL, (rf_class[]){0, 0, 1, 1}, 2};
    expect_bins("entropy", &column, "(-inf..2.5] (2.5..inf)");
    column.classes = (rf_class[]){0, 1, 0, 1};
    expect_bins("entropy", &column, "(-inf..inf)");
    column.weights = (double[]){50, 50, 50, 50};
    expect_bins("entropy", &column, "(-inf..1.5] (1.5..2.5] (2.5..3.5] (3.5..inf)");
}

/* The cut saves 8·H(3/8) − 4·H(1/4) = 4.39 bits. It costs 2.52, and log2 of the places: of 7
 * between rows, or of 1 between values. */
Test(discretizers, pricing_a_cut_by_the_distinct_values_admits_more) {
    rf_observations column = {(double[]){1, 1, 1, 1, 2, 2, 2, 2}, 8, NULL,
                              (rf_class[]){0, 0, 0, 0, 1, 1, 1, 0}, 2};
    expect_bins("entropy", &column, "(-inf..inf)");
    expect_bins("entropy-distinct", &column, "(-inf..1.5] (1.5..inf)");
}

Test(discretizers, a_wrong_spec_is_refused) {
    const char *wrong[] = {
        "",   "freq", "width:0", "width:", "width:x", "width:-1", "width:70000", "entropy:3",
        "0=", "=a",   "x=a",     "0=a,",   "3..1=a",  "nan=a",    "0=a,b",       "<=a"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;
        rf_discretizer discretizer;
        cr_expect(!rf_discretizer_parse(wrong[i], &discretizer, &error) && error, "%s", wrong[i]);
    }
}
