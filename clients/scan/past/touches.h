/* The commits that shaped a file and each of its modules, as the measures take them. */
#pragma once

#include "clients/scan/outline/measures.h"
#include "clients/scan/past/walk.h"

typedef struct rf_touch_finder rf_touch_finder;

/* Borrows both. */
rf_touch_finder *rf_touch_finder_new(const rf_code_history *history, rf_walk *walk);
void rf_touch_finder_free(rf_touch_finder *self);

/* Of the file at `path` where the walk stands, over the RF_HISTORY_DAYS before `now`. Touches are
 * in the order of the log. All is valid until the next call. */
rf_file_past rf_touch_finder_find(rf_touch_finder *self, uint32_t path, const rf_outline *outline,
                                  int64_t now);

/* The number in the log of a touch's commit. */
uint32_t rf_touch_finder_commit(const rf_touch_finder *self, const rf_touch *touch);
