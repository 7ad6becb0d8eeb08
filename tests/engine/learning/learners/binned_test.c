/* A discretizer before a learner. */
#include <criterion/criterion.h>

#include "tests/support/specimen.h"

TestSuite(binned, .timeout = 120);

static const char *const INCREMENTAL[] = {"probit", "zeror", "nb", "knn", "oner"};
static const char *const SPECS[] = {"frequency", "log-width:6", "entropy", "<3=low,>9=high"};

static rf_learner *new_binned(const rf_specimen *table, const char *name, const char *spec) {
    return rf_learner_new(name, table->schema, &(rf_learner_options){.seed = 1, .discretize = spec},
                          NULL);
}

static void teach(rf_learner *learner, const rf_specimen *table, size_t first, size_t end,
                  size_t era) {
    for (; first < end; first += era) {
        rf_examples rows = rf_specimen_slice(table, first, MIN(era, end - first));
        rf_learner_learn(learner, &rows);
    }
}

static rf_writer *saved(const rf_learner *learner) {
    rf_writer *bytes = g_string_new(NULL);
    learner->kind->save(learner->state, bytes);
    return bytes;
}

static bool answer_alike(const rf_specimen *table, rf_learner *first, rf_learner *second) {
    g_autoptr(rf_answers) one = rf_specimen_answers(table, first);
    g_autoptr(rf_answers) other = rf_specimen_answers(table, second);
    return memcmp(one->chances, other->chances, 2 * one->stride * sizeof(double)) == 0;
}

/* The cut is at 5, so `good` has the counts 3 and 0, and `bad` 1 and 2: with Laplace's rule and
 * equal priors, the risk above the cut is (3/5) / (3/5 + 1/5). */
Test(binned, naive_bayes_counts_the_bins) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x", "0 good, 1 good, 2 good, 3 bad, 9 bad, 10 bad, 1e6 bad");
    g_autoptr(rf_learner) learner = new_binned(table, "nb", "width:2");
    teach(learner, table, 0, 6, 6);
    g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
    cr_expect_float_eq(rf_risk_of(answers, 6), 0.75, 1e-9);
    cr_expect_float_eq(rf_risk_of(answers, 0), 1.0 / 3, 1e-9);
}

Test(binned, every_learner_learns_bins_and_some_print_them) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){200, 4, 1, 3, .missing = 0.05});
    for (size_t i = 0; i < RF_LEARNER_KIND_COUNT; i++) {
        const char *name = RF_LEARNER_KINDS[i]->name;
        g_autoptr(rf_learner) learner = new_binned(table, name, "frequency:4");
        teach(learner, table, 0, 200, 200);
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        g_autofree char *model = rf_described(learner);
        size_t right = 0;
        for (size_t r = 0; r < 200; r++)
            right += answers->classes[r] == table->rows->classes[r];
        cr_expect(g_str_equal(name, "zeror") || right > 110, "%s: %zu", name, right);
        cr_expect(!g_str_equal(name, "c45") || strstr(model, "(-inf.."), "%s", model);
    }
}

static void expect_invisible_restart(const rf_specimen *table, const char *name, const char *spec,
                                     size_t at) {
    g_autoptr(rf_learner) steady = new_binned(table, name, spec);
    g_autoptr(rf_learner) restarted = new_binned(table, name, spec);
    rf_block sample = rf_specimen_slice(table, 0, 100).block;
    rf_learner_see_sample(steady, &sample);
    teach(steady, table, 0, at / 2, 3);
    steady->kind->forget(steady->state);
    teach(steady, table, at / 2, at, 3);
    g_autoptr(GString) bytes = saved(steady);
    rf_reader in = {bytes->str, bytes->len, false};
    restarted->kind->load(restarted->state, &in);
    cr_assert(!in.failed && !in.left, "%s after %s", name, spec);
    g_free(rf_described(restarted));
    cr_expect(answer_alike(table, steady, restarted), "%s after %s", name, spec);
    teach(steady, table, at, table->rows->rows, 7);
    teach(restarted, table, at, table->rows->rows, 7);
    g_autoptr(GString) one = saved(steady);
    g_autoptr(GString) other = saved(restarted);
    cr_expect(g_string_equal(one, other), "%s after %s", name, spec);
}

Test(binned, a_restart_is_invisible) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){150, 3, 1, .missing = 0.05, .step = 1});
    for (size_t l = 0; l < G_N_ELEMENTS(INCREMENTAL); l++)
        for (size_t s = 0; s < G_N_ELEMENTS(SPECS); s++)
            for (size_t at = 0; at <= 60; at += 60)
                expect_invisible_restart(table, INCREMENTAL[l], SPECS[s], at);
}

Test(binned, a_sample_moves_no_cut) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){200, .numeric = 3});
    g_autoptr(rf_learner) sampled = new_binned(table, "nb", "width:5");
    g_autoptr(rf_learner) plain = new_binned(table, "nb", "width:5");
    rf_block all = rf_frame_block(table->rows);
    rf_learner_see_sample(sampled, &all);
    teach(sampled, table, 0, 30, 10);
    teach(plain, table, 0, 30, 10);
    cr_expect(answer_alike(table, sampled, plain));
}

Test(binned, new_cuts_lose_no_row_while_the_sample_holds_them_all) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){200, .numeric = 3});
    g_autoptr(rf_learner) by_eras = new_binned(table, "nb", "entropy");
    g_autoptr(rf_learner) at_once = new_binned(table, "nb", "entropy");
    teach(by_eras, table, 0, 100, 1);
    teach(by_eras, table, 100, 200, 100);
    teach(at_once, table, 0, 200, 200);
    cr_expect(answer_alike(table, by_eras, at_once));
}

Test(binned, memory_stops_growing) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){80000, .numeric = 2});
    g_autoptr(rf_learner) learner = new_binned(table, "nb", "frequency:8");
    teach(learner, table, 0, 20000, 100);
    g_autoptr(GString) early = saved(learner);
    teach(learner, table, 20000, 80000, 100);
    g_autoptr(GString) late = saved(learner);
    cr_expect_leq(late->len, early->len);
}

Test(binned, probit_still_ranks_by_size_before_there_are_cuts) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("loc x", "10 1 good, 20 1 bad, 400 1 good, 900 1 bad");
    table->schema->size_column = 0;
    g_autoptr(rf_learner) learner = new_binned(table, "probit", "entropy");
    rf_block all = rf_frame_block(table->rows);
    rf_learner_see_sample(learner, &all);
    for (size_t taught = 0; taught < 2; taught++) {
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        cr_expect_lt(rf_risk_of(answers, 1), rf_risk_of(answers, 2));
        cr_expect_lt(rf_risk_of(answers, 2), rf_risk_of(answers, 3));
        teach(learner, table, 0, 1, 1);
    }
}
