#include <criterion/criterion.h>

#include "engine/learning/evaluation/scores.h"
#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/sort.h"
#include "tests/support/specimen.h"

TestSuite(scores, .timeout = 120);

static void add_risks(rf_scores *scores, const rf_class *actual, const double *weights,
                      const double *risks, size_t count) {
    g_autoptr(rf_answers) answers = rf_answers_new(2, count);
    for (size_t r = 0; r < count; r++) {
        answers->classes[r] = isnan(risks[r]) ? RF_NO_CLASS : risks[r] > 0.5;
        answers->chances[r] = 1 - risks[r];
        answers->chances[count + r] = risks[r];
    }
    rf_scores_add(scores, actual, weights, answers, count);
}

Test(scores, follow_their_formulas_and_no_answer_is_a_miss) {
    g_autoptr(rf_specimen) table = rf_specimen_new("", "");
    g_autoptr(rf_scores) scores = rf_scores_new(table->schema);
    add_risks(scores, (rf_class[]){1, 1, 1, 0, 0, 0}, (double[]){3, 1, 1, 2, 4, 0},
              (double[]){0.9, 0.2, NAN, 0.9, 0.1, 0.95}, 6);
    rf_class_scores bad = rf_scores_of(scores, RF_BAD);
    cr_assert(bad.a == 4 && bad.b == 2 && bad.c == 2 && bad.d == 3);
    cr_assert(bad.acc == 7.0 / 11 && bad.pd == 0.6 && bad.pf == 2.0 / 6 && bad.prec == 0.6);
    cr_assert_float_eq(bad.f, 0.6, 1e-15);
    cr_assert_float_eq(bad.g, 12.0 / 19, 1e-15);
    cr_assert_float_eq(rf_scores_auc(scores, RF_BAD), (3 * (4 + 1) + 4) / 24.0, 1e-15);
    rf_class_scores good = rf_scores_of(scores, RF_GOOD);
    cr_assert(good.a == 4 && good.b == 2 && good.c == 1 && good.d == 4);
}

Test(scores, L9_with_no_bad_row_the_ratios_that_need_one_are_null) {
    g_autoptr(rf_specimen) table = rf_specimen_new("", "");
    g_autoptr(rf_scores) scores = rf_scores_new(table->schema);
    add_risks(scores, (rf_class[]){0, 0}, NULL, (double[]){0.9, 0.2}, 2);
    g_autoptr(json_t) document = rf_scores_document(scores);
    g_autofree char *bad =
        json_dumps(json_object_get(json_object_get(document, "classes"), "bad"), 0);
    cr_assert_str_eq(bad, "{\"a\": 1, \"b\": 0, \"c\": 1, \"d\": 0, \"acc\": 0.5, \"pd\": null, "
                          "\"pf\": 0.5, \"prec\": 0.0, \"f\": null, \"g\": null, \"auc\": null}");
}

static double exact_auc(const rf_class *actual, rf_class class, const double *weights,
                        const double *chances, size_t count) {
    g_autofree uint32_t *order = g_new(uint32_t, count);
    rf_argsort(chances, count, order);
    double totals[2] = {0};
    double wins = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0};
        for (; end < count && chances[order[end]] == chances[order[first]]; end++)
            tied[actual[order[end]] == class] += weights[order[end]];
        wins += tied[1] * (totals[0] + tied[0] / 2);
        totals[0] += tied[0];
        totals[1] += tied[1];
    }
    return wins / totals[0] / totals[1];
}

enum { ROWS = 100000, KINDS_OF_RISK = 8 };

/* `merit` lies in [0, 1) and tends to be higher in bad rows; `time` runs from 0 to 1. */
static double risk_of_kind(size_t kind, double merit, double time) {
    const double risks[KINDS_OF_RISK] = {
        merit,
        1 / (1 + exp(1200 * (0.5 - merit))),      /* saturated at both ends */
        0.3 + 1e-12 * merit,                      /* packed */
        round(merit * 5) / 5,                     /* tied */
        0.999 * time + 0.001 * merit,             /* rising */
        0.5 + (merit - 0.5) * exp(-30 * time),    /* closing in on one point */
        time < 0.1 ? merit : 0.4 + 1e-9 * merit,  /* packed, after having been spread */
        merit < 0.6 && time > 0.5 ? 0.25 : merit, /* a tie that comes late */
    };
    return risks[kind];
}

static rf_writer *saved(const rf_scores *scores) {
    rf_writer *bytes = g_string_new(NULL);
    rf_scores_save(scores, bytes);
    return bytes;
}

Test(scores, auc_is_close_small_and_the_same_however_the_rows_are_cut) {
    g_autoptr(rf_specimen) table = rf_specimen_new("", "");
    static rf_class actual[ROWS];
    static double weights[ROWS], risks[ROWS];
    for (size_t kind = 0; kind < KINDS_OF_RISK; kind++) {
        rf_random random = {kind, 0, 0};
        for (size_t r = 0; r < ROWS; r++) {
            actual[r] = rf_random_unit(&random) < 0.1 + 0.2 * r / ROWS;
            weights[r] = kind % 2 ? 1 : exp(6 * rf_random_unit(&random));
            double merit = 0.8 * rf_random_unit(&random) + 0.2 * actual[r];
            risks[r] = risk_of_kind(kind, merit, (double)r / ROWS);
        }
        g_autoptr(rf_scores) whole = rf_scores_new(table->schema);
        add_risks(whole, actual, weights, risks, ROWS);
        double exact = exact_auc(actual, RF_BAD, weights, risks, ROWS);
        cr_expect_float_eq(rf_scores_auc(whole, RF_BAD), exact, 0.001, "kind %zu", kind);
        g_autoptr(rf_scores) cut = rf_scores_new(table->schema);
        g_autoptr(rf_scores) condensed = rf_scores_new_coarse(table->schema);
        for (size_t first = 0, count = 1; first < ROWS; first += count, count *= 2) {
            count = MIN(count, ROWS - first);
            add_risks(cut, actual + first, weights + first, risks + first, count);
            g_autoptr(rf_scores) span = rf_scores_new_coarse(table->schema);
            add_risks(span, actual + first, weights + first, risks + first, count);
            rf_scores_condense(condensed, span);
        }
        cr_expect_float_eq(rf_scores_auc(condensed, RF_BAD), exact, 0.005, "kind %zu", kind);
        g_autoptr(GString) whole_bytes = saved(whole);
        g_autoptr(GString) cut_bytes = saved(cut);
        cr_expect(g_string_equal(whole_bytes, cut_bytes), "kind %zu", kind);
        cr_expect_lt(whole_bytes->len, 100000, "kind %zu: %zu", kind, whole_bytes->len);
    }
}

Test(scores, L5_a_late_class_gets_its_own_and_earlier_rows_are_its_a) {
    enum { EARLY = 3000, ALL = 4000 };
    g_autoptr(rf_specimen) table = rf_specimen_new("", "");
    g_autoptr(rf_scores) scores = rf_scores_new(table->schema);
    g_autoptr(rf_answers) answers = rf_answers_new(3, ALL);
    static rf_class actual[ALL];
    static double weights[ALL];
    rf_random random = {1, 0, 0};
    for (size_t r = 0; r < ALL; r++) {
        size_t classes = r < EARLY ? 2 : 3;
        actual[r] = rf_random_below(&random, classes);
        answers->classes[r] = actual[r];
        weights[r] = 1;
        double merits[3] = {0};
        for (size_t k = 0; k < classes; k++)
            merits[k] = rf_random_unit(&random) + 0.3 * (k == actual[r]);
        for (size_t k = 0; k < 3; k++)
            answers->chances[k * ALL + r] = merits[k] / (merits[0] + merits[1] + merits[2]);
    }
    rf_scores_add(scores, actual, NULL, answers, EARLY);
    rf_class late = rf_schema_add_class(table->schema, rf_text_of("ugly"));
    cr_assert_eq(rf_scores_of(scores, late).a, EARLY);
    rf_answers rest = rf_answers_from(answers, EARLY);
    rf_scores_add(scores, actual + EARLY, NULL, &rest, ALL - EARLY);
    for (rf_class k = 0; k < 3; k++) {
        cr_expect_eq(rf_scores_of(scores, k).a + rf_scores_of(scores, k).d, ALL);
        cr_expect_float_eq(rf_scores_auc(scores, k),
                           exact_auc(actual, k, weights, answers->chances + k * ALL, ALL), 0.001);
    }
}
