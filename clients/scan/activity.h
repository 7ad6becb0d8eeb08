/* What had happened to each file by a point in history, and whether it was fixed afterwards. */
#pragma once

#include "clients/scan/git_history.h"
#include "clients/scan/measures.h"

typedef struct {
    double measures[RF_MEASURE_COUNT]; /* only those from the history */
    double bugspots; /* earlier fixes, weighted by their dates as the tool of that name does */
    bool fixed_later;
} rf_file_activity;

typedef struct rf_activity rf_activity;

/* The measures come from the commits within `reach` alone, and `fixed_later` from those after them
 * within `later_reach`. `period`, in commits, sets how quickly a change stops being recent. */
rf_activity *rf_activity_new(const rf_git_history *history, size_t reach, size_t later_reach,
                             size_t period);
void rf_activity_free(rf_activity *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_activity, rf_activity_free)

/* Of the file that had this path at that point. */
rf_file_activity rf_activity_of(const rf_activity *self, const char *path);
