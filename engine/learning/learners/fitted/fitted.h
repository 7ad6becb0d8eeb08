/* Makes a learner of a method that fits a model to a whole set. The cases of no rows and of one
 * class never reach the method. */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"

typedef struct {
    void *(*fit)(const rf_training_set *set);
    void (*release)(void *model);
    /* Adds to `scores`, which holds a zero for each of the training set's classes, row after row. A
     * row's chances are in proportion to its scores, or to their exponentials if `logarithmic`. */
    void (*score)(const void *model, const rf_block *block, double *scores);
    bool logarithmic;
    void (*describe)(const void *model, const rf_legend *legend, GString *words);
    /* Writes the statements of a digraph. May be NULL if the kind does not draw. */
    void (*draw)(const void *model, const rf_legend *legend, GString *dot);
    /* As a kind's `freeze` and `thaw`. Even after a failure, `thaw` gives what `release` can free.
     */
    void (*freeze)(const void *model, const rf_legend *legend, rf_writer *out);
    void *(*thaw)(const rf_legend *legend, const rf_learner_options *options, rf_reader *in);
    size_t (*rows_held)(const void *model); /* may be NULL */
} rf_method;

/* What a kind's `create` returns. The other calls are the kind's own. */
void *rf_fitted_new(const rf_method *method, const rf_schema *schema,
                    const rf_learner_options *options);
void rf_fitted_destroy(void *self);
void rf_fitted_learn(void *self, const rf_examples *examples);
void rf_fitted_predict(void *self, const rf_block *block, const rf_answers *answers);
void rf_fitted_describe(void *self, GString *words);
void rf_fitted_draw(void *self, GString *dot);
void rf_fitted_freeze(const void *self, rf_writer *out);
void rf_fitted_thaw(void *self, rf_reader *in);
size_t rf_fitted_rows_held(const void *self);

#define RF_FITTED_CALLS                                                                   \
    .destroy = rf_fitted_destroy, .learn = rf_fitted_learn, .predict = rf_fitted_predict, \
    .describe = rf_fitted_describe, .freeze = rf_fitted_freeze, .thaw = rf_fitted_thaw,   \
    .rows_held = rf_fitted_rows_held

/* Replaces logarithms with numbers that are in proportion to their exponentials. */
void rf_exponentiate(double *scores, size_t count);
