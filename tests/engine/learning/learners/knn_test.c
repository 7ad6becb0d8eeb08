#include <criterion/criterion.h>

#include "engine/learning/numeric/random.h"
#include "tests/support/specimen.h"

TestSuite(knn, .timeout = 120);

static void expect_last(const char *columns, const char *rows, rf_class class, double risk) {
    g_autoptr(rf_specimen) table = rf_specimen_new(columns, rows);
    size_t last = table->rows->rows - 1;
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, "knn", last, 1);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    cr_expect_eq(answers->classes[last], class, "%s", rows);
    cr_expect_float_eq(rf_risk_of(answers, last), risk, 1e-15, "%s", rows);
}

Test(knn, L8_uses_the_rows_that_it_has_and_the_nearest_breaks_a_tied_vote) {
    expect_last("x", "1 good, 2 bad, 3 bad, 1 good", RF_BAD, 2.0 / 3);
    expect_last("x", "1 good, 2 good, 8 bad, 9 bad, 6 good", RF_BAD, 0.5);
    expect_last("x", "1 good, 2 good, 8 bad, 9 bad, 4 good", RF_GOOD, 0.5);
}

Test(knn, the_newer_row_wins_at_equal_distance) {
    expect_last("x", "4 good, 6 bad, 5 good", RF_BAD, 0.5);
    expect_last("x", "6 bad, 4 good, 5 good", RF_GOOD, 0.5);
    expect_last("x", "1 good, 1 good, 1 good, 1 good, 1 bad, 1 bad, 1 bad, 1 good", RF_BAD, 0.6);
}

Test(knn, measures_in_z_scores_and_a_mismatch_counts_one) {
    expect_last("x y", "0 0 good, 1 1000 bad, 0.9 300 good", RF_BAD, 0.5);
    /* x has a deviation of 1, so the squared distances differ by 4 (x - 1). */
    expect_last("x lang:", "0 c good, 2 py bad, 1.24 c good", RF_GOOD, 0.5);
    expect_last("x lang:", "0 c good, 2 py bad, 1.26 c good", RF_BAD, 0.5);
}

Test(knn, L2_eras_of_any_size_give_the_same_model) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){200, 3, 1, .step = 2});
    g_autoptr(rf_learner) whole = rf_specimen_teach(table, "knn", 200, 200);
    g_autoptr(rf_answers) expected = rf_specimen_answers(table, whole);
    for (size_t era = 1; era <= 7; era += 6) {
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, "knn", 200, era);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, learner);
        cr_assert_arr_eq(found->chances, expected->chances, 400 * sizeof(double));
    }
}

/* Adds one column's part of the squared distances from a row to `count` rows before it. */
static void add_column(const rf_specimen *table, size_t column, size_t row, size_t first,
                       size_t count, double *distances) {
    double query = rf_frame_column(table->rows, column)[row];
    const double *cells = rf_frame_column(table->rows, column) + first;
    double present = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(cells[i]))
            continue;
        double offset = cells[i] - mean;
        mean += offset / ++present;
        squares += offset * (cells[i] - mean);
    }
    for (size_t i = 0; i < count && !isnan(query); i++) {
        double offset = query - (isnan(cells[i]) ? mean : cells[i]);
        if (table->schema->columns[column].type == RF_DISCRETE)
            distances[i] += cells[i] != query;
        else if (squares > 0)
            distances[i] += offset * offset * present / squares;
    }
}

/* The risk by the definition, or NAN where the fifth row is too close to call. */
static double plain_risk(const rf_specimen *table, size_t row, size_t first, size_t end) {
    g_autofree double *distances = g_new0(double, end - first);
    for (size_t c = 0; c < table->schema->column_count; c++)
        add_column(table, c, row, first, end - first, distances);
    double votes[2] = {0};
    double fifth = 0;
    for (size_t n = 0; n < MIN(5, end - first); n++) {
        size_t nearest = 0;
        for (size_t i = 0; i < end - first; i++)
            nearest = distances[i] <= distances[nearest] ? i : nearest;
        votes[table->rows->classes[first + nearest]] += table->rows->weights[first + nearest];
        fifth = distances[nearest];
        distances[nearest] = INFINITY;
    }
    for (size_t i = 0; i < end - first; i++)
        if (distances[i] != fifth && distances[i] < fifth * (1 + 1e-9))
            return NAN;
    return votes[RF_BAD] / (votes[RF_GOOD] + votes[RF_BAD]);
}

/* Each row has a weight of its own, so the risk tells whether all five neighbours are right. */
static void expect_exact(rf_specimen *table, size_t window, size_t era) {
    size_t rows = table->rows->rows;
    rf_random random = {7, 0, 0};
    for (size_t r = 0; r < rows; r++) {
        table->rows->weights[r] = 1 + rf_random_unit(&random);
        table->rows->classes[r] = rf_random_below(&random, 2);
    }
    g_autoptr(rf_learner) learner =
        rf_learner_new("knn", table->schema, &(rf_learner_options){.window = window}, NULL);
    g_autoptr(rf_answers) answers = rf_answers_new(2, era);
    size_t unsure = 0;
    for (size_t end = 0; end + era <= rows; end += era) {
        rf_examples examples = rf_specimen_slice(table, end, era);
        rf_learner_predict(learner, &examples.block, answers);
        for (size_t r = 0; r < era && end; r++) {
            double risk =
                plain_risk(table, end + r, window && end > window ? end - window : 0, end);
            unsure += isnan(risk);
            if (fabs(risk - rf_risk_of(answers, r)) > 1e-12)
                cr_assert_fail("row %zu, window %zu, era %zu", end + r, window, era);
        }
        rf_learner_learn(learner, &examples);
    }
    cr_expect_lt(unsure, rows / 10);
}

Test(knn, is_exact_on_tables_of_every_kind) {
    const rf_specimen_shape SHAPES[] = {
        {1500, .numeric = 1},         {1500, .numeric = 9},         {1500, 2, .step = 4},
        {1500, 0, 3, .missing = 0.1}, {1500, 5, 2, .missing = 0.2}, {1500, 2, 1, .step = 40},
    };
    for (size_t s = 0; s < G_N_ELEMENTS(SHAPES); s++) {
        g_autoptr(rf_specimen) table = rf_specimen_drawn(SHAPES[s]);
        expect_exact(table, 0, 20);
        expect_exact(table, 300, 1);
        expect_exact(table, 3, 7);
    }
}

Test(knn, L11_is_exact_as_outliers_come_and_go_and_columns_drift_or_fall_still) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){2500, .numeric = 5});
    for (size_t r = 0; r < 2500; r++) {
        rf_frame_column(table->rows, 0)[r] *= r % 700 ? 1 : 1e12;
        rf_frame_column(table->rows, 1)[r] += 1.7e9 + (double)r;
        rf_frame_column(table->rows, 2)[r] *= r / 400 % 2 ? 0.1 : 0;
        rf_frame_column(table->rows, 3)[r] *= pow(0.97, (double)r);
    }
    expect_exact(table, 200, 1);
    expect_exact(table, 0, 10);
}

Test(knn, is_exact_among_rows_that_float32_cannot_tell_apart) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){1000, .numeric = 2});
    for (size_t c = 0; c < 2; c++)
        for (size_t r = 0; r < 1000; r++)
            rf_frame_column(table->rows, c)[r] += r % 2 ? 1e8 : 0;
    expect_exact(table, 0, 10);
}
