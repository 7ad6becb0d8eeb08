/* The stretches of the calendar over which the past is replayed. */
#pragma once

#include "clients/scan/git/log.h"

/* Unless more are asked for, at most so many months are replayed. */
enum { RF_MOST_REPLAYED_MONTHS = 36 };

typedef struct {
    int64_t start, end; /* in seconds */
    uint32_t stand;     /* the main line's last commit before it */
    uint32_t until;     /* and its last in it */
} rf_period;

/* The months of a period that suit the rate of fixes up to the commit `today`. `fixes` says of each
 * commit whether it is one. */
unsigned rf_period_months_for(const rf_log *log, const bool *fixes, uint32_t today);

/* The latest periods that had ended by that commit and hold commits, oldest first. They go back
 * `span` months, or for 0 a year, and further while they hold few fixes. */
GArray *rf_periods_plan(const rf_log *log, const bool *fixes, uint32_t today, unsigned months,
                        unsigned span);
