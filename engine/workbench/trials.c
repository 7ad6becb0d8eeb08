#include "engine/workbench/trials.h"

#include "engine/learning/evaluation/scores.h"

const char *const RF_SCORE_NAMES[RF_SCORE_COUNT] = {"pd", "pf", "g", "auc"};

typedef struct {
    const rf_treatments *grid;
    size_t folds;
    double *scores;
} trials;

static double *score_at(const trials *self, size_t treatment, size_t score, const rf_fold *fold) {
    return &self->scores[(treatment * RF_SCORE_COUNT + score) * self->folds + fold->number];
}

static void try_learner(const trials *self, const rf_fold *fold, const char *name,
                        size_t treatment) {
    g_autoptr(rf_learner) learner = rf_fold_train(fold, name);
    g_autoptr(rf_answers) answers = rf_fold_test(fold, learner);
    g_autoptr(rf_scores) scores = rf_scores_new(fold->schema);
    rf_scores_add(scores, fold->test.classes, fold->test.weights, answers, fold->test.block.rows);
    rf_class_scores found = rf_scores_of(scores, fold->schema->target);
    *score_at(self, treatment, RF_PD, fold) = found.pd;
    *score_at(self, treatment, RF_PF, fold) = found.pf;
    *score_at(self, treatment, RF_G, fold) = found.g;
    *score_at(self, treatment, RF_AUC, fold) = rf_scores_auc(scores, fold->schema->target);
}

/* Rankers often agree on a set of measures, which is then tried once. `tried` maps each set, as a
 * string of 0s and 1s, to its first treatment. */
static void try_measures(const trials *self, const rf_fold *fold, const uint32_t *columns,
                         size_t count, size_t first, GHashTable *tried) {
    const rf_treatments *grid = self->grid;
    g_autofree char *set = g_strnfill(fold->schema->column_count, '0');
    for (size_t i = 0; i < count; i++)
        set[columns[i]] = '1';
    gpointer earlier;
    if (g_hash_table_lookup_extended(tried, set, NULL, &earlier)) {
        for (size_t l = 0; l < grid->learner_count; l++)
            for (size_t s = 0; s < RF_SCORE_COUNT; s++)
                *score_at(self, first + l, s, fold) =
                    *score_at(self, GPOINTER_TO_SIZE(earlier) + l, s, fold);
        return;
    }
    g_hash_table_insert(tried, g_steal_pointer(&set), GSIZE_TO_POINTER(first));
    g_autoptr(rf_narrow_fold) narrow = rf_narrow_fold_new(fold, columns, count);
    for (size_t l = 0; l < grid->learner_count; l++)
        try_learner(self, &narrow->fold, grid->learners[l], first + l);
}

static void *work(const void *context, const rf_fold *fold) {
    const trials *self = context;
    const rf_treatments *grid = self->grid;
    g_autoptr(rf_contingency) tables =
        rf_contingency_new(fold->schema, &fold->train, fold->options->seed);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t r = 0; r < grid->ranker_count; r++) {
        g_autoptr(rf_measure_ranking) ranking = rf_rank_measures(grid->rankers[r], tables);
        for (size_t t = 0; t < grid->top_count; t++)
            try_measures(self, fold, ranking->order, grid->tops[t],
                         rf_treatment_number(grid, (rf_treatment){r, t, 0}), tried);
    }
    try_learner(self, fold, RF_FLOOR_LEARNER, rf_treatment_count(grid));
    return NULL;
}

double *rf_trials_run(const rf_treatments *grid, const rf_study *study) {
    size_t folds = study->folds * study->repeats;
    size_t count = (rf_treatment_count(grid) + 1) * RF_SCORE_COUNT * folds;
    trials self = {grid, folds, g_new(double, count)};
    rf_folds_run(study, &(rf_fold_job){work, NULL, &self});
    return self.scores;
}
