#include <criterion/criterion.h>

#include "tests/support/taught.h"

TestSuite(ensembles, .timeout = 60);

Test(ensembles, a_vote_is_the_mean_of_its_members_chances) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){100, 3, 1, .missing = 0.1});
    g_autoptr(rf_taught) bayes = rf_taught_new(table, "nb", 50);
    g_autoptr(rf_taught) boosted = rf_taught_new(table, "boost:c45", 50);
    g_autoptr(rf_taught) vote = rf_taught_new(table, "vote:nb+boost:c45", 50);
    for (size_t r = 0; r < 100; r++)
        cr_assert_float_eq(rf_risk_of(vote->answers, r),
                           (rf_risk_of(bayes->answers, r) + rf_risk_of(boosted->answers, r)) / 2,
                           1e-12);
}

/* The first stump is wrong on the last row, 1/6 of the weight, so its vote is ln 5. That row then
 * has 5/10, and the second stump is wrong on the two bad rows, 2/10, so its vote is ln 4. */
Test(ensembles, boosting_gives_half_the_weight_to_the_rows_that_were_wrong) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x", "1 good, 2 good, 3 good, 4 bad, 5 bad, 6 good");
    g_autoptr(rf_taught) boosted = rf_taught_new(table, "boost", 0);
    cr_assert(g_str_has_prefix(boosted->model, "Round 1: stump, with a vote of 1.609\n"
                                               "    x <= 3.5: good\n    x > 3.5: bad\n"
                                               "    x is missing: good\n"
                                               "Round 2: stump, with a vote of 1.386\n"
                                               "    x <= 5.5: good\n    x > 5.5: good\n"),
              "%s", boosted->model);
    cr_assert_eq(boosted->accuracy, 1);
}

Test(ensembles, boosting_stops_at_a_faultless_member_and_keeps_its_chances) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "1 good, 2 good, 3 good, 7 bad, 8 bad");
    g_autoptr(rf_taught) boosted = rf_taught_new(table, "boost:c45", 0);
    cr_assert(!strstr(boosted->model, "Round 2"));
    cr_assert_float_eq(rf_risk_of(boosted->answers, 4), 3.0 / 4, 1e-12);
}

Test(ensembles, a_stump_learns_from_what_is_missing) {
    g_autoptr(rf_specimen) table = rf_specimen_new("lang:", "c good, py good, ? bad, ? bad");
    g_autoptr(rf_taught) boosted = rf_taught_new(table, "boost", 0);
    cr_assert(strstr(boosted->model, "lang is missing: bad\n"), "%s", boosted->model);
}

static rf_class band(double x, G_GNUC_UNUSED double y) {
    return (rf_class)((x + 1) * 2.5);
}

Test(ensembles, stumps_that_are_mostly_wrong_are_boosted_on_many_classes) {
    g_autoptr(rf_specimen) table = rf_specimen_plane(1000, 5, band);
    g_autoptr(rf_taught) boosted = rf_taught_new(table, "boost", 500);
    cr_assert_gt(boosted->accuracy, 0.5, "no single stump can pass 0.4");
}

Test(ensembles, every_learner_can_be_a_member) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){300, 5, 1, .missing = 0.05});
    for (size_t i = 0; i < 2 * RF_LEARNER_KIND_COUNT; i++) {
        const char *member = RF_LEARNER_KINDS[i / 2]->name;
        g_autofree char *name = g_strconcat(i % 2 ? "boost:" : "vote:", member, NULL);
        g_autoptr(rf_taught) ensemble = rf_taught_new(table, name, 200);
        cr_expect_gt(ensemble->accuracy, g_str_equal(member, "zeror") ? 0.3 : 0.7, "%s", name);
    }
}

Test(ensembles, wrong_members_are_refused_with_the_cause) {
    const char *const CASES[][2] = {
        {"vote:", "vote takes 1 to 16 learners"},
        {"vote:nb+", "there is no learner \"\""},
        {"vote:nb+j48", "there is no learner \"j48\""},
        {"boost:", "there is no learner \"\""},
        {"boost:c45:3", "c45 takes nothing after a colon"},
        {"boost:boost:boost:boost:nb", "at most 2 more"},
    };
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "1 good");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(
            rf_learner_new(CASES[i][0], table->schema, &(rf_learner_options){0}, &error));
        cr_expect(strstr(error->message, CASES[i][1]), "%s", error->message);
    }
}
