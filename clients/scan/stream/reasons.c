#include "clients/scan/stream/reasons.h"

#include "clients/scan/git/log.h"

enum { YEAR_DAYS = 365, LEAST_NEW_PERCENT = 10, ENOUGH_PARTS = 2 };

typedef struct {
    size_t count, lines;
    int64_t first, last;
} tally;

static tally tally_since(rf_touches touches, int64_t since, bool (*counts)(const rf_touch *)) {
    tally sum = {.first = INT64_MAX};
    for (size_t i = 0; i < touches.count; i++) {
        const rf_touch *touch = &touches.touches[i];
        if (touch->time >= since && (!counts || counts(touch)))
            sum = (tally){sum.count + 1, sum.lines + touch->lines, MIN(sum.first, touch->time),
                          MAX(sum.last, touch->time)};
    }
    return sum;
}

static bool is_fix(const rf_touch *touch) {
    return touch->is_fix;
}

static bool wrote_lines(const rf_touch *touch) {
    return touch->lines;
}

int64_t rf_last_fix_time(rf_touches touches) {
    return tally_since(touches, 0, is_fix).last;
}

/* In English, whatever the locale. */
static void add_part(GPtrArray *parts, const char *words, int64_t time) {
    static const char *const MONTHS[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, 1, G_DATE_JANUARY, 1970);
    g_date_add_days(&date, time / RF_DAY_SECONDS);
    g_ptr_array_add(parts, g_strdup_printf("%s %s %d", words, MONTHS[g_date_get_month(&date) - 1],
                                           g_date_get_year(&date)));
}

static void add_times(GPtrArray *parts, const char *verb, tally events) {
    g_autofree char *words = events.count == 1 ? g_strdup_printf("%s in", verb)
                             : events.count == 2
                                 ? g_strdup_printf("%s twice since", verb)
                                 : g_strdup_printf("%s %zu times since", verb, events.count);
    add_part(parts, words, events.first);
}

char *rf_reason_of(const rf_file_past *past, size_t module) {
    int64_t year = past->now - YEAR_DAYS * RF_DAY_SECONDS,
            lately = past->now - RF_LATELY_DAYS * RF_DAY_SECONDS;
    rf_touches own = past->modules[module];
    tally fixes = tally_since(own, year, is_fix), changes = tally_since(own, year, NULL);
    tally written = tally_since(own, lately, wrote_lines),
          file_fixes = tally_since(past->file, year, is_fix);
    size_t percent = 100 * written.lines / MAX(past->outline->modules[module].lines, 1);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (fixes.count)
        add_times(parts, "fixed", fixes);
    if (percent >= LEAST_NEW_PERCENT) {
        g_autofree char *words = percent == 100
                                     ? g_strdup("all of it written since")
                                     : g_strdup_printf("%zu%% of it written since", percent);
        add_part(parts, words, written.first);
    }
    if (parts->len < ENOUGH_PARTS && changes.count > MAX(fixes.count, parts->len))
        add_times(parts, "changed", changes);
    if (parts->len < ENOUGH_PARTS && file_fixes.count > fixes.count)
        add_times(parts, "its file was fixed", file_fixes);
    if (!parts->len && own.count)
        add_part(parts, "last changed in", tally_since(own, 0, NULL).last);
    if (!parts->len)
        g_ptr_array_add(parts, g_strdup("no known change"));
    unsigned branches = past->outline->modules[module].counts[RF_COUNT_BRANCHES];
    if (parts->len < ENOUGH_PARTS && branches > 1)
        g_ptr_array_add(parts, g_strdup_printf("%u branches", branches));
    g_ptr_array_add(parts, NULL);
    return g_strjoinv("; ", (char **)parts->pdata);
}
