/* Stratified folds of a study, worked on by all cores and collected in order. */
#pragma once

#include "engine/learning/folds/study.h"

#define RF_FLOOR_LEARNER "zeror"

enum { RF_MAX_FOLDS = 1000000 }; /* over all repeats */

/* Training rows come in random order. */
typedef struct {
    const rf_schema *schema;
    const rf_learner_options *options;
    rf_examples train, test;
    const uint32_t *test_rows; /* their numbers among the study's rows */
    size_t number;             /* counted over all repeats */
} rf_fold;

typedef struct {
    /* Runs on any thread, beside other folds. */
    void *(*work)(const void *context, const rf_fold *fold);
    /* Takes what `work` returned, one fold at a time, in the folds' order. May be NULL. */
    void (*collect)(void *context, const rf_fold *fold, void *result);
    void *context;
} rf_fold_job;

/* rf_study_check, and whether the rows can be parted into its folds. */
bool rf_folds_check(const rf_study *study, GError **error);

/* The start of a report: `ok`, `rows`, `folds`, `repeats` and `target`. */
json_t *rf_folds_document(const rf_study *study);

/* The rows' numbers in random order, which the caller frees. Some learners heed the order of rows,
 * and a file's is often by class or by size. */
uint32_t *rf_shuffled_rows(const rf_study *study);

/* In each repeat, rows are sorted by their class's number plus a random number below 0.5, and
 * every N-th row in that order belongs to one of the N test sets. */
void rf_folds_run(const rf_study *study, const rf_fold_job *job);

/* A fold with some of another's columns. It borrows the rest from that one. */
typedef struct {
    rf_fold fold;
    rf_schema *view;
    double *cells;
} rf_narrow_fold;

/* The columns keep the schema's order, whatever their order in the list. */
rf_narrow_fold *rf_narrow_fold_new(const rf_fold *whole, const uint32_t *columns, size_t count);
void rf_narrow_fold_free(rf_narrow_fold *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_narrow_fold, rf_narrow_fold_free)

/* A learner, whose name has been checked, that has seen a sample of, and learned the training rows.
 */
rf_learner *rf_fold_train(const rf_fold *self, const char *learner);

/* Its answers on the test rows. The caller frees them. */
rf_answers *rf_fold_test(const rf_fold *self, rf_learner *learner);
