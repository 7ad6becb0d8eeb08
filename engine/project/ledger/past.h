/* The cells of lessons as they were at a position of the timeline. These only read the ledger. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* Replaces the frame's rows with those of a sample, as they were when it was drawn. */
void rf_ledger_gather_sample(const rf_ledger *self, const rf_lesson *sample, rf_frame *frame);

/* Replaces the frame's rows with the examples at these positions, which are of one table. Each has
 * the cells with which it was added. For a `relearning` other than RF_NONE, it also has those that
 * it had gained by that position. */
void rf_ledger_gather_examples(const rf_ledger *self, const uint32_t *positions, size_t count,
                               uint32_t relearning, rf_frame *frame);

/* Replaces the frame's rows with labelled versions, each with the cells that its label was given
 * on, and any that came late. */
void rf_ledger_gather_labelled(const rf_ledger *self, const rf_modules *table,
                               const uint32_t *versions, size_t count, rf_frame *frame);

/* Empties the columns that were retired at this position. */
void rf_ledger_blank_retired(const rf_ledger *self, size_t position, rf_frame *frame);
