#include <criterion/criterion.h>

#include "engine/learning/training/trainer.h"
#include "tests/support/codebase.h"

TestSuite(competence, .timeout = 120);

static const rf_causes CLEAR = {.base = -0.7, .size = 1.2, .churn = 0.5};

static rf_trainer *trainer_for(const rf_specimen *table, const char *learner) {
    rf_trainer_options options = {learner, {.seed = 1}, .decides = true};
    rf_trainer *trainer = rf_trainer_new(table->schema, &options, NULL);
    rf_block sample = rf_specimen_slice(table, 0, MIN(table->rows->rows, RF_SAMPLE_ROWS)).block;
    rf_trainer_see_sample(trainer, &sample);
    return trainer;
}

/* Labels rows in eras of one. */
static void label(rf_trainer *trainer, const rf_specimen *table, size_t first, size_t count,
                  uint8_t mark) {
    memset(table->rows->marks + first, mark | RF_MARK_CLOSES_ERA, count);
    rf_examples examples = rf_specimen_slice(table, first, count);
    rf_trainer_add(trainer, &examples);
}

static size_t switches(const rf_trainer *trainer) {
    return rf_judge_switch_count(rf_trainer_judge(trainer));
}

static json_t *evidence(const rf_trainer *trainer) {
    return rf_trainer_evidence(trainer);
}

static bool reason_has(const rf_trainer *trainer, size_t switch_number, const char *words) {
    return strstr(rf_judge_reason(rf_trainer_judge(trainer), switch_number), words);
}

Test(competence, management_takes_twenty_labels_and_evidence) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(500, (rf_causes){.size = 5}, 1);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 19, 0);
    g_autoptr(json_t) early = evidence(trainer);
    cr_assert_eq(switches(trainer), 0);
    cr_assert(rf_number_at(early, "progress") > 0.5 && rf_number_at(early, "progress") < 1);
    label(trainer, table, 19, 6, 0);
    g_autoptr(json_t) later = evidence(trainer);
    cr_assert_eq(switches(trainer), 1);
    cr_assert_eq(rf_number_at(later, "progress"), 1);
    cr_assert(reason_has(trainer, 0, "times as likely"));
}

Test(competence, any_deciding_learner_can_be_proven_but_not_one_that_ignores_the_measures) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(600, (rf_causes){.size = 3}, 2);
    const char *learners[] = {"zeror", "nb", "knn", "oner"};
    for (size_t i = 0; i < G_N_ELEMENTS(learners); i++) {
        g_autoptr(rf_trainer) trainer = trainer_for(table, learners[i]);
        label(trainer, table, 0, 600, 0);
        cr_assert_eq(switches(trainer) > 0, i > 0, "%s", learners[i]);
    }
}

Test(competence, L6_labels_of_one_class_prove_nothing) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(300, (rf_causes){.base = -99}, 1);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 200, 0);
    g_autoptr(json_t) state = evidence(trainer);
    cr_assert_eq(switches(trainer), 0);
    cr_assert(strstr(rf_string_at(state, "summary"), "labels is bad"));
}

Test(competence, reference_rows_prove_nothing) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(500, CLEAR, 1);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 500, RF_MARK_REFERENCE);
    g_autoptr(json_t) state = evidence(trainer);
    cr_assert_eq(switches(trainer), 0);
    cr_assert_eq(rf_integer_at(state, "labels"), 0);
    cr_assert_eq(rf_number_at(state, "progress"), 0);
}

Test(competence, chance_seldom_proves_a_model_even_if_only_big_modules_are_labelled) {
    size_t proven = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(rf_specimen) table = rf_codebase_drawn(600, (rf_causes){0}, seed);
        g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
        for (size_t r = 0; r < 600; r++)
            if (rf_frame_column(table->rows, RF_LOC)[r] > 400)
                label(trainer, table, r, 1, 0);
        proven += switches(trainer) > 0;
    }
    cr_assert_leq(proven, 3, "%zu of 60", proven);
}

Test(competence, inverted_labels_end_management_and_the_model_recovers) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, CLEAR, 3);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 100, 0);
    cr_assert_eq(switches(trainer), 1);
    for (size_t r = 0; r < 1000; r++)
        table->rows->classes[r] = !table->rows->classes[r];
    label(trainer, table, 100, 15, 0);
    cr_assert_eq(switches(trainer), 2);
    label(trainer, table, 115, 85, 0);
    cr_assert_eq(switches(trainer), 3);
    cr_assert_gt(rf_codebase_auc(table, rf_trainer_learner(trainer)), 0.85);
}

Test(competence, management_ends_when_flagged_modules_turn_out_clean) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(1000, CLEAR, 4);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 200, 0);
    for (size_t r = 200, clean = 0; clean < 15; r++)
        if (rf_frame_column(table->rows, RF_LOC)[r] > 300) {
            table->rows->classes[r] = RF_GOOD;
            label(trainer, table, r, 1, 0);
            clean++;
        }
    cr_assert_eq(switches(trainer), 2);
    cr_assert(reason_has(trainer, 1, "flagged turned out not to be bad"));
}

Test(competence, a_long_steady_stream_settles_on_a_plateau_without_flapping) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(20000, CLEAR, 5);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 45, 0);
    g_autoptr(json_t) early = evidence(trainer);
    cr_assert(json_is_false(json_object_get(early, "plateau")));
    label(trainer, table, 45, 20000 - 45, 0);
    g_autoptr(json_t) late = evidence(trainer);
    cr_assert(json_is_true(json_object_get(late, "plateau")));
    cr_assert(strstr(rf_string_at(late, "summary"), "stopped paying"));
    cr_assert_leq(switches(trainer), 3);
}

Test(competence, many_labels_with_no_sign_of_skill_are_a_plateau_too) {
    g_autoptr(rf_specimen) table = rf_codebase_drawn(400, (rf_causes){.base = -0.5}, 1);
    g_autoptr(rf_trainer) trainer = trainer_for(table, "probit");
    label(trainer, table, 0, 400, 0);
    g_autoptr(json_t) state = evidence(trainer);
    cr_assert(json_is_true(json_object_get(state, "plateau")));
    cr_assert(strstr(rf_string_at(state, "summary"), "say little about the goal"));
}
