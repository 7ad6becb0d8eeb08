/* Ranks a grid of treatments, and finds the fewest measures that lose nothing. */
#pragma once

#include "engine/workbench/trials.h"

enum { RF_MAX_TREATMENTS = 4096, RF_MAX_TRIALS = 1000000 }; /* a trial is a treatment on a fold */

bool rf_experiment_check(const rf_treatments *grid, const rf_study *study, GError **error);

/* The report, which docs/workbench.md describes, of an experiment that has passed the check.
 * Treatments are ranked by their losses and then their wins on the score `by`. */
json_t *rf_experiment_run(const rf_treatments *grid, rf_score by, const rf_study *study);
