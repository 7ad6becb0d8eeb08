#include "clients/scan/period.h"

/* The default is half a year, longer if that holds few fixes, and at most a third of history. */
enum { DEFAULT_DAYS = 180, WANTED_FIXES = 50, LEAST_COMMITS = 10, DAY_SECONDS = 24 * 60 * 60 };

static const struct {
    const char *name;
    rf_period one;
} UNITS[] = {{"days", {.days = 1}},
             {"weeks", {.days = 7}},
             {"months", {.days = 30}},
             {"years", {.days = 365}},
             {"commits", {.commits = 1}}};

bool rf_period_parse(const char *text, rf_period *period, GError **error) {
    char *unit;
    uint64_t count = g_ascii_strtoull(text, &unit, 10);
    unit += strspn(unit, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS) && count && count <= INT32_MAX; i++)
        if (g_str_has_prefix(UNITS[i].name, unit)) {
            *period = (rf_period){count * UNITS[i].one.days, count * UNITS[i].one.commits};
            return true;
        }
    return rf_fail(error, RF_ERROR_USAGE,
                   "--period takes days, weeks, months, years or commits, as in 90d, 6m or 500c; "
                   "not \"%s\"",
                   text);
}

size_t rf_period_start(rf_period period, const rf_git_history *history, size_t reach) {
    if (!reach || (!period.days && !period.commits))
        return 0;
    int64_t latest =
        rf_git_history_commit_at(history, reach)->time - (int64_t)period.days * DAY_SECONDS;
    for (size_t start = reach - MIN(reach, MAX(period.commits, 1)); start; start--) {
        const rf_commit_place *commit = rf_git_history_commit_at(history, start);
        if (commit->main_line && (!period.days || commit->time <= latest))
            return start;
    }
    return 0;
}

rf_period rf_period_settle(rf_period period, const rf_git_history *history, size_t reach) {
    if (period.days || period.commits || reach < LEAST_COMMITS)
        return period;
    size_t by_days = rf_period_start((rf_period){.days = DEFAULT_DAYS}, history, reach);
    size_t by_fixes = reach;
    for (size_t fixes = 0; by_fixes && fixes < WANTED_FIXES;)
        fixes += rf_git_history_is_fix(history, --by_fixes);
    return (rf_period){.commits = MIN(reach - MIN(by_days, by_fixes), reach / 3)};
}
