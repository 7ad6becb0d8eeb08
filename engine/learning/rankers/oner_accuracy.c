/* The cross-validated accuracy of the learner `oner` on each measure alone. Its accuracy on the
 * rows that it learned would favour measures with many values. */
#include "engine/learning/folds/folds.h"
#include "engine/learning/rankers/ranker.h"

enum { FOLDS = 10 };

typedef struct {
    double *hits; /* by column, as weights */
    double tested;
} tally;

static void *work(G_GNUC_UNUSED const void *context, const rf_fold *fold) {
    const rf_examples *test = &fold->test;
    double *hits = g_new0(double, fold->schema->column_count);
    for (uint32_t c = 0; c < fold->schema->column_count; c++) {
        g_autoptr(rf_narrow_fold) alone = rf_narrow_fold_new(fold, &c, 1);
        g_autoptr(rf_learner) learner = rf_fold_train(&alone->fold, "oner");
        g_autoptr(rf_answers) answers = rf_fold_test(&alone->fold, learner);
        for (size_t r = 0; r < test->block.rows; r++)
            if (answers->classes[r] == test->classes[r])
                hits[c] += test->weights ? test->weights[r] : 1;
    }
    return hits;
}

static void collect(void *context, const rf_fold *fold, void *result) {
    tally *sums = context;
    g_autofree double *hits = result;
    for (size_t c = 0; c < fold->schema->column_count; c++)
        sums->hits[c] += hits[c];
    for (size_t r = 0; r < fold->test.block.rows; r++)
        sums->tested += fold->test.weights ? fold->test.weights[r] : 1;
}

static void weigh(rf_contingency *tables, double *merits) {
    size_t rows = tables->rows.block.rows;
    if (!rows)
        return;
    rf_study study = {tables->schema, tables->rows, MIN(rows, FOLDS), 1,
                      .options.seed = tables->seed};
    tally sums = {merits, 0};
    rf_folds_run(&study, &(rf_fold_job){work, collect, &sums});
    for (size_t c = 0; c < tables->schema->column_count; c++)
        merits[c] /= sums.tested;
}

const rf_ranker rf_oner_ranker = {"oner", "accuracy of a rule on the measure alone", weigh, NULL};
