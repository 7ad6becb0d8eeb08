/* Turns the timeline's lessons into calls of a trainer. */
#pragma once

#include "engine/learning/training/trainer.h"
#include "engine/project/ledger/ledger.h"

typedef struct {
    size_t lessons;
    size_t work; /* about as much as learning so many examples */
} rf_taught;

/* Teaches one or more lessons from `position` on, and before `end`. `frame` is scratch, as wide as
 * the schema. It only reads the ledger, so trainers can be taught side by side, and long after the
 * lessons came.
 */
rf_taught rf_teach(const rf_ledger *ledger, size_t position, size_t end, rf_trainer *trainer,
                   rf_frame *frame);
