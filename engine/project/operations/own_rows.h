/* The rows that a request brings with it, as a pool. They touch no module of the project. */
#pragma once

#include "engine/project/operations/intake.h"
#include "engine/project/operations/turn.h"

typedef struct rf_own_rows rf_own_rows;

/* Row r of the request is row r of the pool's sheet. The intake's cells must have been filled. */
rf_own_rows *rf_own_rows_new(rf_turn *turn, const rf_intake *intake);
void rf_own_rows_free(rf_own_rows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_own_rows, rf_own_rows_free)

/* Has the rows judged beside each other, and not beside the project's modules, by a copy of the
 * deciding learner that has seen a sample of them. A row stands for as many modules as its weight.
 */
void rf_own_rows_stand_alone(rf_own_rows *self, rf_turn *turn, const double *weights);

const rf_pool *rf_own_rows_pool(const rf_own_rows *self);
