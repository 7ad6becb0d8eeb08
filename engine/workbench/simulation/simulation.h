/* Learning curves: runs of each learner and strategy on the same splits of a labelled table. */
#pragma once

#include "engine/workbench/simulation/run.h"

typedef struct {
    const rf_schema *schema;
    const rf_frame *table;
    const char *const *learners, *const *strategies; /* each ends with NULL */
    rf_regime regime;
    size_t repeats;
    uint64_t seed;
    bool shuffles;  /* see rf_split_draw */
    double quality; /* the AUC to count labels to; NAN for what `random` ends with */

    /* Unless NULL, is shown each finished run, in order and one at a time. */
    void (*observe)(void *context, const char *learner, const char *strategy, size_t repeat,
                    const rf_part *held_out, const rf_run *run);
    void *context;
} rf_simulation;

extern const char *const RF_POINT_MEASURE_NAMES[RF_POINT_MEASURE_COUNT];

/* The document that docs/simulate.md describes. It is the same on any number of threads. */
json_t *rf_simulation_perform(const rf_simulation *self, GError **error);
