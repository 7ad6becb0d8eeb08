#include "engine/workbench/recipe.h"

#include "engine/learning/learners/models/model.h"

bool rf_measure_choice_make(const char *ranker, size_t top, rf_measure_choice *self,
                            GError **error) {
    *self = (rf_measure_choice){NULL, top};
    if (!ranker && !top)
        return true;
    self->ranker = rf_ranker_named(ranker ? ranker : RF_RANKERS[0]->name, error);
    return self->ranker &&
           (top || self->ranker->select ||
            rf_fail(error, RF_ERROR_INVALID, "say how many measures to keep with --top"));
}

rf_narrow_fold *rf_choose_measures(rf_measure_choice choice, const rf_fold *fold) {
    if (!choice.ranker)
        return NULL;
    g_autoptr(rf_contingency) tables =
        rf_contingency_new(fold->schema, &fold->train, fold->options->seed);
    g_autoptr(rf_measure_ranking) ranking = rf_rank_measures(choice.ranker, tables);
    size_t count = choice.top ? MIN(choice.top, ranking->count) : MAX(ranking->selected, 1U);
    return rf_narrow_fold_new(fold, ranking->order, count);
}

rf_whole_fold *rf_whole_fold_new(const rf_study *study, rf_measure_choice choice) {
    g_autofree uint32_t *order = rf_shuffled_rows(study);
    rf_whole_fold *self = g_new(rf_whole_fold, 1);
    self->rows = rf_frame_new(study->schema->column_count);
    self->fold =
        (rf_fold){study->schema, &study->options,
                  .train = rf_study_training(study, order, study->rows.block.rows, self->rows)};
    self->narrow = rf_choose_measures(choice, &self->fold);
    if (self->narrow)
        self->fold = self->narrow->fold;
    return self;
}

void rf_whole_fold_free(rf_whole_fold *self) {
    if (!self)
        return;
    rf_narrow_fold_free(self->narrow);
    rf_frame_free(self->rows);
    g_free(self);
}

GBytes *rf_whole_fold_model(const rf_whole_fold *self, const char *learner, GError **error) {
    const rf_fold *fold = &self->fold;
    g_autoptr(rf_learner) trained = rf_fold_train(fold, learner);
    return rf_model_bytes(trained, fold->schema, fold->options, fold->train.block.rows, error);
}

GBytes *rf_train_model(const rf_study *study, rf_measure_choice choice, const char *learner,
                       GError **error) {
    if (!rf_study_check(study, error) ||
        !rf_study_check_learners(study, (const char *[]){learner, NULL}, error))
        return NULL;
    g_autoptr(rf_whole_fold) whole = rf_whole_fold_new(study, choice);
    return rf_whole_fold_model(whole, learner, error);
}
