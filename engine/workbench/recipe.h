/* How a model is made of a study's rows: which measures it keeps, and which learner learns them. */
#pragma once

#include "engine/learning/folds/folds.h"
#include "engine/learning/rankers/ranker.h"

typedef struct {
    const rf_ranker *ranker; /* NULL for all the measures */
    size_t top;              /* how many; 0 for the subset that the ranker selects */
} rf_measure_choice;

/* The choice that users name. `ranker` may be NULL, and `top` 0. */
bool rf_measure_choice_make(const char *ranker, size_t top, rf_measure_choice *self,
                            GError **error);

/* The fold with the measures chosen on its training rows, or NULL if all are kept. */
rf_narrow_fold *rf_choose_measures(rf_measure_choice choice, const rf_fold *fold);

/* All of a study's rows that may be trained on, with the chosen measures, and none to test. */
typedef struct {
    rf_fold fold;
    rf_frame *rows;
    rf_narrow_fold *narrow;
} rf_whole_fold;

rf_whole_fold *rf_whole_fold_new(const rf_study *study, rf_measure_choice choice);
void rf_whole_fold_free(rf_whole_fold *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_whole_fold, rf_whole_fold_free)

/* The model file of a learner, whose name has been checked, that has learned those rows. */
GBytes *rf_whole_fold_model(const rf_whole_fold *self, const char *learner, GError **error);

/* Checks the study and the learner, and does all of the above. */
GBytes *rf_train_model(const rf_study *study, rf_measure_choice choice, const char *learner,
                       GError **error);
