/* Turns a stored outcome into the era that the trainer takes. */
#pragma once

#include "engine/learning/training/outcome_era.h"
#include "engine/learning/training/trainer.h"
#include "engine/project/ledger/ledger.h"

/* Read `era` freely. The rest is what it points to. */
typedef struct {
    rf_outcome_era era;
    rf_frame *sample, *examples;
    double *risks, *counts;
} rf_outcome_lesson;

/* The outcome of the forecast with this number, for the learner of this name. It only reads the
 * ledger. */
rf_outcome_lesson *rf_outcome_lesson_new(const rf_ledger *ledger, uint32_t number,
                                         const char *learner);
void rf_outcome_lesson_free(rf_outcome_lesson *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_outcome_lesson, rf_outcome_lesson_free)

/* Fills the rows that stand for a table of weighted rows in a sample, and returns how many. */
size_t rf_draw_sample(const double *weights, size_t rows, uint32_t picks[RF_SAMPLE_ROWS]);
