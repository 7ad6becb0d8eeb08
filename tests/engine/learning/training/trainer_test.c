#include <criterion/criterion.h>

#include "engine/learning/evaluation/history.h"
#include "engine/learning/training/lineup.h"
#include "tests/support/specimen.h"

TestSuite(eras, .timeout = 120);

static GPtrArray *new_trainers(const rf_specimen *table, const char *learners, GError **error) {
    g_auto(GStrv) names = g_strsplit(learners, ",", -1);
    rf_lineup lineup = {(const char *const *)names, .options = {.seed = 1, .window = 150}};
    return rf_lineup_trainers(&lineup, table->schema, error);
}

static rf_trainer *new_trainer(const rf_specimen *table, const char *learner) {
    g_autoptr(GPtrArray) trainers = new_trainers(table, learner, NULL);
    return g_ptr_array_steal_index(trainers, 0);
}

static json_t *own_report(const rf_trainer *trainer) {
    json_t *report = json_object();
    rf_trainer_report(trainer, report);
    return report;
}

static void mark_eras(rf_specimen *table, size_t era) {
    for (size_t r = era - 1; r < table->rows->rows; r += era)
        table->rows->marks[r] |= RF_MARK_CLOSES_ERA;
}

static json_t *report_of(const rf_specimen *table, const char *learners) {
    g_autoptr(rf_trainer) trainer = new_trainer(table, learners);
    rf_examples all = rf_frame_examples(table->rows);
    rf_trainer_see_sample(trainer, &all.block);
    rf_trainer_add(trainer, &all);
    return own_report(trainer);
}

static double score(json_t *holder, const char *learner, const char *name) {
    json_t *own = json_object_get(json_object_get(holder, "learners"), learner);
    return rf_number_at(json_object_get(json_object_get(own, "classes"), "bad"), name);
}

Test(eras, are_scored_before_they_are_learned_and_the_first_is_only_learned) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("", "good, good, bad, bad, bad, bad, bad, good, bad, bad");
    mark_eras(table, 3);
    g_autoptr(json_t) report = report_of(table, "zeror");
    cr_assert_eq(rf_integer_at(report, "rows"), 10);
    cr_assert_eq(rf_integer_at(report, "eras"), 3);
    cr_assert_eq(rf_integer_at(report, "tested"), 6);
    cr_assert(score(report, "zeror", "a") == 0 && score(report, "zeror", "b") == 3 &&
              score(report, "zeror", "c") == 1 && score(report, "zeror", "d") == 2);
}

Test(eras, that_are_empty_count_and_teach_nothing) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "1 good, 2 bad");
    g_autoptr(rf_trainer) trainer = new_trainer(table, "nb");
    rf_examples all = rf_frame_examples(table->rows);
    rf_trainer_close_era(trainer);
    rf_trainer_add(trainer, &all);
    rf_trainer_close_era(trainer);
    rf_trainer_close_era(trainer);
    g_autoptr(json_t) report = own_report(trainer);
    cr_assert(rf_integer_at(report, "eras") == 3 && rf_trainer_tested(trainer) == 0);
}

Test(eras, run_the_floor_too_and_refuse_learners_that_cannot_take_part) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "");
    g_autoptr(GPtrArray) trainers = new_trainers(table, "knn,nb", NULL);
    g_autoptr(json_t) report = rf_lineup_report(trainers);
    cr_assert_str_eq(rf_string_at(report, "learner"), "knn");
    json_t *learners = json_object_get(report, "learners");
    cr_assert(json_object_get(learners, "zeror") && json_object_size(learners) == 3);
    const char *const REFUSED[][2] = {{"nb,nb", "twice"}, {"bn", "no learner"}};
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(new_trainers(table, REFUSED[i][0], &error));
        cr_expect(strstr(error->message, REFUSED[i][1]), "%s", error->message);
    }
}

Test(eras, keep_the_fair_rows_scores_apart) {
    g_autoptr(rf_specimen) table = rf_specimen_new("", "good, good, good, bad, bad, good");
    mark_eras(table, 1);
    table->rows->marks[0] |= RF_MARK_FAIR;
    table->rows->marks[3] |= RF_MARK_FAIR;
    g_autoptr(json_t) report = report_of(table, "zeror");
    json_t *fair = json_object_get(report, "fair");
    cr_assert_eq(rf_integer_at(fair, "tested"), 1);
    cr_assert(score(fair, "zeror", "a") == 0 && score(fair, "zeror", "b") == 1);
    cr_assert(score(report, "zeror", "a") == 3 && score(report, "zeror", "b") == 2);
}

Test(eras, have_a_short_history_that_adds_up_and_shows_a_change) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){5001, .numeric = 4});
    for (size_t r = 4500; r < 5001; r++)
        table->rows->classes[r] ^= 1;
    mark_eras(table, 1);
    g_autoptr(json_t) report = report_of(table, "nb");
    json_t *history = json_object_get(report, "history");
    size_t count = json_array_size(history);
    cr_assert(count >= RF_MOST_SPANS / 2 && count <= RF_MOST_SPANS);
    long long era = 0;
    long long tested = 0;
    double hits = 0;
    for (size_t s = 0; s < count; s++) {
        json_t *span = json_array_get(history, s);
        cr_assert_eq(rf_integer_at(span, "first_era"), era + 1);
        era = rf_integer_at(span, "last_era");
        tested += rf_integer_at(span, "tested");
        hits += score(span, "nb", "d");
    }
    cr_assert(era == 5001 && tested == 5000 && hits == score(report, "nb", "d"));
    cr_assert_gt(score(json_array_get(history, 1), "nb", "auc"), 0.9);
    cr_assert_lt(score(json_array_get(history, count - 1), "nb", "auc"), 0.2);
    json_t *switches = json_object_get(report, "switches");
    cr_assert_str_eq(rf_string_at(json_array_get(switches, 0), "mode"), "management");
    cr_assert_geq(rf_integer_at(json_array_get(switches, 0), "era"), 20);
}

static rf_writer *saved(const rf_trainer *trainer) {
    rf_writer *bytes = g_string_new(NULL);
    rf_trainer_save(trainer, bytes);
    return bytes;
}

Test(eras, come_out_the_same_however_the_rows_are_cut_read_and_reloaded) {
    g_auto(GStrv) learners = g_strsplit(RF_DEFAULT_LEARNERS, ",", -1);
    for (size_t run = 0; run < 3 * (size_t)g_strv_length(learners); run++) {
        const char *learner = learners[run / 3];
        size_t era = (size_t[]){1, 13, 169}[run % 3];
        g_autoptr(rf_specimen) table =
            rf_specimen_drawn((rf_specimen_shape){1300, 4, 1, 2 + era % 3, .missing = 0.05});
        for (size_t r = 0; r < 1300; r++) {
            table->rows->marks[r] = r % 3 || r < 400 ? RF_MARK_FAIR : 0;
            table->rows->weights[r] = r % 11 * 0.3;
        }
        mark_eras(table, era);
        g_autoptr(rf_trainer) whole = new_trainer(table, learner);
        rf_examples all = rf_frame_examples(table->rows);
        rf_trainer_add(whole, &all);
        g_autoptr(rf_trainer) cut = new_trainer(table, learner);
        for (size_t first = 0, rows = 1; first < 1300; first += rows, rows += 3) {
            rf_examples part = rf_specimen_slice(table, first, MIN(rows, 1300 - first));
            rf_trainer_add(cut, &part);
            json_decref(own_report(cut));
            g_autoptr(GString) bytes = saved(cut);
            rf_reader in = {bytes->str, bytes->len, false};
            rf_trainer_free(cut);
            cut = new_trainer(table, learner);
            rf_trainer_load(cut, &in);
            cr_assert(!in.failed && !in.left);
        }
        g_autoptr(GString) whole_bytes = saved(whole);
        g_autoptr(GString) cut_bytes = saved(cut);
        cr_expect(g_string_equal(whole_bytes, cut_bytes), "%s, era %zu", learner, era);
        g_autoptr(json_t) whole_report = own_report(whole);
        g_autoptr(json_t) cut_report = own_report(cut);
        cr_expect(json_equal(whole_report, cut_report), "%s, era %zu", learner, era);
    }
}
