#include "clients/scan/stream/held_periods.h"

#include <inttypes.h>
#include <xxhash.h>

#include "clients/scan/stream/requests.h"

static uint64_t hash_text(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

/* Of all but the commits that a period depends on. */
static uint64_t hash_rules(const rf_scan *scan) {
    static const char *const OPTIONS[] = {"include",  "exclude",    "fixes",
                                          "cosmetic", "fixes-from", "prior"};
    g_autoptr(json_t) rules =
        json_pack("[iiibb]", RF_OUTLINE_VERSION, RF_HISTORY_DAYS, (int)scan->period_months,
                  scan->per_file, rf_option_is(scan->options, "tests", "yes"));
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        json_array_append_new(rules, json_pack("O?", rf_optional_field(scan->options, OPTIONS[i])));
    g_autofree char *text = json_dumps(rules, JSON_COMPACT);
    uint64_t hash = hash_text(text, 0);
    for (size_t column = 0; column < RF_COLUMN_COUNT; column++)
        hash = hash_text(rf_measure_name(column), hash);
    return hash;
}

/* A list of fixes or a .mailmap can change what the same commits mean. */
static uint64_t hash_commits(const rf_scan *scan, const rf_period *period) {
    const rf_log *log = scan->log;
    int64_t horizon = log->commits[period->stand].time - (int64_t)RF_HISTORY_DAYS * RF_DAY_SECONDS;
    uint64_t hash = 0;
    for (uint32_t i = rf_log_last_before(log, horizon) + 1; i <= period->until; i++)
        hash = hash_text(rf_names_get(log->authors, log->commits[i].author),
                         hash + scan->judgements[i].fix);
    return hash;
}

/* The last commit, the hash of the rules and that of the commits. */
char *rf_period_note(const rf_scan *scan, const rf_period *period) {
    return g_strdup_printf("%s %016" PRIx64 " %016" PRIx64, scan->log->commits[period->until].id,
                           hash_rules(scan), hash_commits(scan, period));
}

json_t *rf_held_periods(const json_t *forecasts) {
    json_t *held = json_array(), *forecast;
    size_t i;
    json_array_foreach (rf_field_at(forecasts, "forecasts"), i, forecast) {
        const char *note = rf_string_at(forecast, "note");
        if (note && g_str_has_prefix(rf_string_at(forecast, "name"), RF_SCAN_EXTRACTOR " ") &&
            g_regex_match_simple("^[0-9a-f]{40,64}( [0-9a-f]{16}){2}$", note, 0, 0))
            json_array_append(held, forecast);
    }
    return held;
}

static int64_t end_of(const json_t *held) {
    return json_is_true(rf_field_at(held, "resolved")) ? rf_integer_at(held, "outcome_time") / 1000
                                                       : INT64_MAX;
}

/* For a period from before those that this scan would replay. */
static bool still_holds(const rf_scan *scan, const json_t *held) {
    g_auto(GStrv) words = g_strsplit(rf_string_at(held, "note"), " ", 3);
    return g_ascii_strtoull(words[1], NULL, 16) == hash_rules(scan) &&
           (rf_log_find(scan->log, words[0]) != RF_NONE ||
            (scan->log->commits[0].is_edge && end_of(held) <= scan->log->commits[0].time));
}

/* A later forecast's risks rest on the earlier outcomes, so nothing is kept after the first that
 * differs. */
rf_continuation rf_continuation_of(const rf_scan *scan, const json_t *held, bool sees_part) {
    rf_continuation next = {0};
    int64_t today = rf_log_tip(scan->log)->time;
    for (; next.kept < json_array_size(held); next.kept++) {
        const json_t *entry = json_array_get(held, next.kept);
        const rf_period *planned = next.first_to_send < scan->periods->len
                                       ? rf_scan_period(scan, next.first_to_send)
                                       : NULL;
        g_autofree char *note = planned && !sees_part ? rf_period_note(scan, planned) : NULL;
        bool is_older = !planned || end_of(entry) <= planned->start;
        if (end_of(entry) > today ||
            !(sees_part || (is_older ? still_holds(scan, entry)
                                     : g_str_equal(note, rf_string_at(entry, "note")))))
            break;
        while (next.first_to_send < scan->periods->len &&
               rf_scan_period(scan, next.first_to_send)->start < end_of(entry))
            next.first_to_send++;
    }
    return next;
}
