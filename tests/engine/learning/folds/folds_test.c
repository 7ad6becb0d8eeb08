#include "engine/learning/folds/folds.h"

#include <criterion/criterion.h>

#include "tests/support/specimen.h"

TestSuite(folds, .timeout = 60);

enum { ROWS = 103, FOLDS = 10, REPEATS = 3, CLASSES = 3 };

/* The first column is each row's number. */
static rf_specimen *numbered_rows(void) {
    rf_specimen *table = rf_specimen_drawn((rf_specimen_shape){ROWS, 2, .classes = CLASSES});
    for (size_t r = 0; r < ROWS; r++)
        rf_frame_column(table->rows, 0)[r] = (double)r;
    return table;
}

static rf_study study_of(const rf_specimen *table) {
    return (rf_study){table->schema, rf_frame_examples(table->rows), FOLDS, REPEATS,
                      .options.seed = 1};
}

typedef struct {
    size_t collected;
    size_t tested[FOLDS * REPEATS][ROWS], trained[FOLDS * REPEATS][ROWS];
} census;

static void *do_nothing(G_GNUC_UNUSED const void *context, G_GNUC_UNUSED const rf_fold *fold) {
    return NULL;
}

static void count_rows(void *context, const rf_fold *fold, G_GNUC_UNUSED void *result) {
    census *seen = context;
    g_assert(fold->number == seen->collected++);
    for (size_t r = 0; r < fold->test.block.rows; r++) {
        g_assert(fold->test.block.cells[r] == fold->test_rows[r]);
        seen->tested[fold->number][fold->test_rows[r]]++;
    }
    for (size_t r = 0; r < fold->train.block.rows; r++)
        seen->trained[fold->number][(size_t)fold->train.block.cells[r]]++;
}

static census *census_of(const rf_study *study) {
    census *seen = g_new0(census, 1);
    rf_folds_run(study, &(rf_fold_job){do_nothing, count_rows, seen});
    return seen;
}

Test(folds, each_row_is_tested_once_a_repeat_and_trained_on_in_the_other_folds) {
    g_autoptr(rf_specimen) table = numbered_rows();
    rf_study study = study_of(table);
    g_autofree census *seen = census_of(&study);
    for (size_t r = 0; r < ROWS; r++) {
        size_t tests[REPEATS] = {0};
        for (size_t f = 0; f < FOLDS * REPEATS; f++) {
            cr_assert_eq(seen->tested[f][r] + seen->trained[f][r], 1);
            tests[f / FOLDS] += seen->tested[f][r];
        }
        cr_assert(tests[0] == 1 && tests[1] == 1 && tests[2] == 1);
    }
    cr_expect_arr_neq(seen->tested[0], seen->tested[FOLDS], sizeof seen->tested[0]);
}

Test(folds, each_has_its_share_of_every_class) {
    g_autoptr(rf_specimen) table = numbered_rows();
    rf_study study = study_of(table);
    g_autofree census *seen = census_of(&study);
    for (size_t f = 0; f < FOLDS * REPEATS; f++) {
        double excess[CLASSES] = {0};
        for (size_t r = 0; r < ROWS; r++)
            excess[table->rows->classes[r]] += (double)seen->tested[f][r] - 1.0 / FOLDS;
        for (size_t k = 0; k < CLASSES; k++)
            cr_assert_lt(fabs(excess[k]), 0.95);
    }
}

Test(folds, light_rows_are_tested_but_never_trained_on) {
    g_autoptr(rf_specimen) table = numbered_rows();
    table->rows->weights[7] = 0.4;
    table->rows->weights[8] = 0.5;
    rf_study study = study_of(table);
    study.min_weight = 0.5;
    g_autofree census *seen = census_of(&study);
    size_t tested = 0;
    for (size_t f = 0; f < FOLDS * REPEATS; f++) {
        tested += seen->tested[f][7];
        cr_assert_eq(seen->trained[f][7], 0);
        cr_assert_eq(seen->trained[f][8], !seen->tested[f][8]);
    }
    cr_expect_eq(tested, REPEATS);
}

Test(folds, cleansing_heeds_only_the_rows_that_are_listed) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("x y", "1 ? good, 1 ? good, 0 2 good, -0 2 bad, 2 0 bad, 0 2 good");
    rf_study study = study_of(table);
    study.cleanses = true;
    g_autoptr(rf_frame) frame = rf_frame_new(2);
    rf_examples kept = rf_study_training(&study, NULL, 6, frame);
    cr_assert_eq(kept.block.rows, 2);
    cr_expect(kept.block.cells[0] == 1 && kept.block.cells[1] == 2);
    kept = rf_study_training(&study, (uint32_t[]){2, 5}, 2, frame);
    cr_expect(kept.block.rows == 1 && kept.block.cells[0] == 0);
}
