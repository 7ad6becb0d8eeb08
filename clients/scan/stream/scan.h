/* One reading of a repository, as `scan`, `backtest` and the cards share it. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/scan/options/options.h"
#include "clients/scan/past/replay.h"
#include "clients/scan/stream/periods.h"

typedef struct {
    rf_git_access access;
    json_t *options;
    bool per_file;
    rf_log *log;
    rf_judgement *judgements;
    bool *code_fixes;       /* by commit; NULL if no month is to be replayed */
    unsigned period_months; /* from rf_scan_plan */
    GArray *periods;
    rf_code_history *history; /* from rf_scan_read */
    rf_replay *replay;
} rf_scan;

/* Where the caches of that project's scans are; NULL if it has none and `creates` none. The caller
 * frees it. */
char *rf_scan_cache_directory(const rf_address *address, const char *root);

/* Reads the log up to the commit `tip`, far enough to replay that many months. Borrows what the
 * access points to. */
rf_scan *rf_scan_new(const rf_git_access *access, json_t *options, const char *tip, unsigned months,
                     GError **error);
void rf_scan_free(rf_scan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_scan, rf_scan_free)

/* As rf_periods_plan. `months` holds if the options give no period, and may be 0. */
void rf_scan_plan(rf_scan *self, uint32_t today, unsigned months, unsigned span);

static inline const rf_period *rf_scan_period(const rf_scan *self, size_t number) {
    return &g_array_index(self->periods, rf_period, number);
}

/* Makes a replay that stops before each of the periods from `first` on, and then at the tip. */
bool rf_scan_read(rf_scan *self, size_t first, GError **error);

/* Whether the clone lacks neither old commits nor their files. It is known after rf_scan_read. */
static inline bool rf_scan_has_whole_history(const rf_scan *self) {
    return !self->log->is_cut && !rf_code_history_has_gaps(self->history);
}
