/* The stretch of history over which fixes are awaited. */
#pragma once

#include "clients/scan/git_history.h"

/* With both 0, it is chosen to suit the history. */
typedef struct {
    uint64_t days, commits;
} rf_period;

/* Reads "90d", "6 months", "500 commits" and the like. A bare number is days. */
bool rf_period_parse(const char *text, rf_period *period, GError **error);

/* A period that was not given becomes a number of commits, chosen from those within `reach`; or
 * stays 0 if they are too few to learn from. */
rf_period rf_period_settle(rf_period period, const rf_git_history *history, size_t reach);

/* The latest point on the main line that is a whole period before `reach`; 0 if there is none. */
size_t rf_period_start(rf_period period, const rf_git_history *history, size_t reach);
