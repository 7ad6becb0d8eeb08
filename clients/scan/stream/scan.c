#include "clients/scan/stream/scan.h"

#include "clients/scan/past/code_fixes.h"
#include "proto/wire/location.h"

/* A project on another machine has no directory here, so the user's own cache stands in. */
char *rf_scan_cache_directory(const rf_address *address, const char *root) {
    if (address->endpoint) {
        g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, root, -1);
        return g_build_filename(g_get_user_cache_dir(), "riffle", name, NULL);
    }
    g_autofree char *own = g_build_filename(address->directory, RF_SCAN_FOLDER, NULL);
    return address->creates || g_file_test(own, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&own) : NULL;
}

rf_scan *rf_scan_new(const rf_git_access *access, json_t *options, const char *tip, unsigned months,
                     GError **error) {
    g_autoptr(rf_scan) self = g_new(rf_scan, 1);
    *self = (rf_scan){.access = *access,
                      .options = json_incref(options),
                      .per_file = rf_option_is(options, "per", "file"),
                      .periods = g_array_new(false, false, sizeof(rf_period))};
    g_autoptr(rf_fix_rule) rule = rf_options_fix_rule(options, access->repository, tip, error);
    /* Periods start on the calendar's dates, which can be up to a year further back. */
    int64_t days = RF_HISTORY_DAYS + (months ? 31 * ((int64_t)months + 12) : 0);
    self->log = rule ? rf_log_new(access->repository, tip, days, error) : NULL;
    if (!self->log)
        return NULL;
    self->judgements = rf_judgements_of(self->log, rule);
    if (months)
        self->code_fixes = rf_find_code_fixes(access, self->log, self->judgements, error);
    return !months || self->code_fixes ? g_steal_pointer(&self) : NULL;
}

void rf_scan_free(rf_scan *self) {
    if (!self)
        return;
    rf_replay_free(self->replay);
    rf_code_history_free(self->history);
    g_array_unref(self->periods);
    g_free(self->code_fixes);
    g_free(self->judgements);
    rf_log_free(self->log);
    json_decref(self->options);
    g_free(self);
}

void rf_scan_plan(rf_scan *self, uint32_t today, unsigned months, unsigned span) {
    unsigned given = rf_options_period_months(self->options);
    self->period_months = given    ? given
                          : months ? months
                                   : rf_period_months_for(self->log, self->code_fixes, today);
    g_array_unref(self->periods);
    self->periods = rf_periods_plan(self->log, self->code_fixes, today, self->period_months, span);
}

bool rf_scan_read(rf_scan *self, size_t first, GError **error) {
    size_t count = self->periods->len - first;
    g_autofree uint32_t *stops = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        stops[i] = rf_scan_period(self, first + i)->stand;
    stops[count] = self->log->count - 1;
    self->history = rf_code_history_new(&self->access, self->log, self->judgements, self->options,
                                        self->log->commits[stops[0]].time, error);
    if (self->history)
        self->replay =
            rf_replay_new(&self->access, self->history, stops, count + 1, self->per_file, error);
    return self->replay;
}
