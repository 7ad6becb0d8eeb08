/* Rankings that need no learning, as other tools make them. */
#pragma once

#include "clients/scan/past/replay.h"

enum { RF_BASELINE_COUNT = 6 };

const char *rf_baseline_name(size_t baseline);
const char *rf_baseline_meaning(size_t baseline);

/* The merits of baseline b, one a row, start at b * rows. The table is the replay's latest, and has
 * awaited nothing. The caller frees them. */
double *rf_baseline_merits(rf_replay *replay, const rf_module_table *table);
