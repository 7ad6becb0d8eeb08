/* An outcome, as the trainer takes it: an era of its own, from the table of another time. */
#pragma once

#include "engine/learning/evaluation/hits.h"
#include "engine/learning/table/block.h"

/* A borrowed view. */
typedef struct {
    rf_block sample;      /* a sample of the forecast's rows */
    rf_examples examples; /* those rows, or a weighted sample of them; all are fair */
    /* For each example, the risk that the deciding learner is scored on; NAN for no answer. NULL if
     * the forecast was another learner's. */
    const double *risks;
    rf_hits hits;    /* the evidence for the mode, which is none unless they were foreseen */
    int64_t time_ms; /* the end of the period */
} rf_outcome_era;
