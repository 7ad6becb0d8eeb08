#include "clients/scan/stream/periods.h"

enum { YEAR_MONTHS = 12, RATE_MONTHS = 24, FIXES_IN_PERIOD = 5, FIXES_IN_ALL = 130 };

static const double MONTH_SECONDS = 30.44 * RF_DAY_SECONDS;

/* Months are counted from January of the year 0, in UTC. */
static int month_of(int64_t time) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time);
    return YEAR_MONTHS * g_date_time_get_year(date) + g_date_time_get_month(date) - 1;
}

static int64_t start_of(int month) {
    g_autoptr(GDateTime) date =
        g_date_time_new_utc(month / YEAR_MONTHS, month % YEAR_MONTHS + 1, 1, 0, 0, 0);
    return g_date_time_to_unix(date);
}

/* Of the commits that reached the main line in that time. */
static size_t count_fixes(const rf_log *log, const bool *fixes, int64_t start, int64_t end) {
    uint32_t first = rf_log_last_before(log, start) + 1, stop = rf_log_last_before(log, end) + 1;
    size_t count = 0;
    for (size_t i = first; i < stop; i++)
        count += fixes[i];
    return count;
}

/* The rate is taken up to the last January or July, so that scans in between agree on it. */
unsigned rf_period_months_for(const rf_log *log, const bool *fixes, uint32_t today) {
    int month = month_of(log->commits[today].time) / 6 * 6;
    int64_t end = start_of(month), start = MAX(start_of(month - RATE_MONTHS), log->commits[0].time);
    double months = (double)(end - start) / MONTH_SECONDS,
           count = (double)count_fixes(log, fixes, start, end);
    if (months < 3 || count >= FIXES_IN_PERIOD * months)
        return 1;
    return 3 * count >= FIXES_IN_PERIOD * months ? 3 : 6;
}

GArray *rf_periods_plan(const rf_log *log, const bool *fixes, uint32_t today, unsigned months,
                        unsigned span) {
    GArray *periods = g_array_new(false, false, sizeof(rf_period));
    int length = (int)months, last = month_of(log->commits[today].time) / length * length;
    size_t count = 0;
    for (int back = 0; back < (span                   ? (int)span
                               : count < FIXES_IN_ALL ? RF_MOST_REPLAYED_MONTHS
                                                      : YEAR_MONTHS);
         back += length) {
        rf_period period = {.start = start_of(last - back - length), .end = start_of(last - back)};
        period.stand = rf_log_last_before(log, period.start);
        period.until = rf_log_last_before(log, period.end);
        if (period.stand == RF_NONE || log->commits[period.stand].is_edge)
            break;
        count += count_fixes(log, fixes, period.start, period.end);
        if (period.until > period.stand)
            g_array_prepend_val(periods, period);
    }
    return periods;
}
