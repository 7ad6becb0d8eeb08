/* Synthetic modules whose true risks are known, and a pool made of them. */
#pragma once

#include "engine/learning/selection/pool.h"
#include "tests/support/specimen.h"

enum { RF_LOC, RF_BRANCHES, RF_CHURN, RF_AGE, RF_LANGUAGE };

/* The true probit is the sum of these weights times independent standard scores. `churn` is the
 * part of that measure that size does not explain, and `language` is 1 for "c", else 0. */
typedef struct {
    double base, size, churn, language;
} rf_causes;

/* Has the columns above, with `loc` as the size. Each class is drawn by its true risk. */
rf_specimen *rf_codebase_drawn(size_t rows, rf_causes causes, uint64_t seed);

/* The AUC of the learner's risks on the specimen's rows. */
double rf_codebase_auc(const rf_specimen *self, rf_learner *learner);

/* All of a specimen's rows as a pool. It borrows the specimen and the learner. */
typedef struct {
    rf_pool pool;
    rf_sheet *sheet;
    uint32_t *rows;
} rf_test_pool;

rf_test_pool rf_test_pool_of(const rf_specimen *specimen, rf_learner *learner);
void rf_test_pool_clear(rf_test_pool *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_test_pool, rf_test_pool_clear)

/* A learner that has seen a sample of the specimen, and learned its first rows one by one. */
rf_learner *rf_codebase_teach(const rf_specimen *self, const char *learner, size_t labels);
