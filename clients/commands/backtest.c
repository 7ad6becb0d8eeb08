/* `riffle backtest`: how many of the later fixes a scan's list would have held, beside others'. */
#include "clients/scan/backtest/backtest.h"

#include "clients/cli/output.h"
#include "clients/commands/scanning.h"
#include "clients/scan/backtest/baselines.h"
#include "clients/scan/stream/summary.h"
#include "clients/views/grid.h"

enum { FEW_FIXES = 50, MOST_MONTHS = 1200 };

static rf_scanning_options given;
static char *revision, *rows_path;
static gint months;

static const GOptionEntry OPTIONS[] = {
    {"months", 0, 0, G_OPTION_ARG_INT, &months, "How far to go back (as far as a first scan)", "N"},
    {"at", 0, 0, G_OPTION_ARG_FILENAME, &revision,
     "Rank once, at this commit, and count all fixes since", "REV"},
    {"rows", 0, 0, G_OPTION_ARG_FILENAME, &rows_path,
     "Write the rows that were learned from, as CSV", "FILE"},
    RF_SCANNING_OPTIONS(given),
    {0},
};

/* The periods of a first scan at that commit, and then one up to the tip. */
static bool plan_from_revision(rf_scan *scan, rf_backtest_options *options, GError **error) {
    g_autofree char *commit = rf_repository_resolve(scan->access.repository, revision, error);
    if (!commit)
        return false;
    uint32_t stand = rf_log_find(scan->log, commit);
    if (stand == RF_NONE)
        return rf_fail(error, RF_ERROR_INVALID,
                       "%s is not among the commits of `git log --first-parent`", revision);
    rf_scan_plan(scan, stand, 0, months);
    options->first_scored = scan->periods->len;
    rf_period rest = {scan->log->commits[stand].time, rf_log_tip(scan->log)->time + 1, stand,
                      scan->log->count - 1};
    g_array_append_val(scan->periods, rest);
    return true;
}

static bool plan(rf_scan *scan, rf_backtest_options *options, GError **error) {
    if (revision)
        return plan_from_revision(scan, options, error);
    rf_scan_plan(scan, scan->log->count - 1, 0, months);
    return scan->periods->len ||
           rf_fail(error, RF_ERROR_INVALID,
                   "the history is too %s for a back-test: it spans no whole period",
                   scan->log->is_cut ? "shallow" : "young");
}

static const char *meaning_of(const char *ranking) {
    for (size_t b = 0; b < RF_BASELINE_COUNT; b++)
        if (g_str_equal(ranking, rf_baseline_name(b)))
            return rf_baseline_meaning(b);
    return "the list of `riffle scan`";
}

static void print_result(const json_t *result) {
    size_t periods = json_array_size(rf_field_at(result, "periods"));
    rf_print("From %s to %s, %lld fixes landed in code that was there when their period began.\n"
             "The share of them in the first lines of each ranking, over %zu period%s:\n\n",
             rf_string_at(rf_field_at(result, "at"), "date"),
             rf_string_at(rf_field_at(result, "until"), "date"), rf_integer_at(result, "fixes"),
             periods, periods > 1 ? "s" : "");
    g_autoptr(rf_grid) grid = rf_grid_new("ranking|>5%|>10%|>20%|order");
    const char *name, *part;
    json_t *shares, *share;
    json_object_foreach (rf_field_at(result, "rankings"), name, shares) {
        rf_grid_add(grid, "%s", name);
        json_object_foreach (shares, part, share)
            rf_grid_add_number(grid, "%.0f%%", 100 * json_number_value(share));
        rf_grid_add(grid, "%s", meaning_of(name));
    }
    rf_grid_print(grid);
    if (rf_integer_at(result, "fixes") < FEW_FIXES)
        rf_print("\nWith so few fixes, small differences are chance.\n");
}

static json_t *run_backtest(rf_scan *scan, rf_backtest_options *options, GError **error) {
    if (!plan(scan, options, error) || !rf_scan_read(scan, 0, error))
        return NULL;
    if (rf_code_history_has_gaps(scan->history)) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                    "this clone is partial, and lacks the old files that a back-test needs");
        return NULL;
    }
    g_autoptr(json_t) scored = rf_scan_backtest(scan, options, error);
    if (!scored)
        return NULL;
    g_autoptr(rf_module_table) table = rf_replay_next(scan->replay);
    json_t *summary = rf_scan_summary(scan, table);
    rf_summary_add_cautions(summary, scan, scan->periods->len, false);
    rf_tell_scan_summary(summary);
    json_t *result = json_pack(
        "{sb so so so}", "ok", true, "at",
        rf_point_document(scan->log, rf_scan_period(scan, options->first_scored)->stand), "until",
        rf_point_document(scan->log, rf_scan_period(scan, scan->periods->len - 1)->until), "scan",
        summary);
    json_object_update(result, scored);
    return result;
}

static bool run(const rf_call *call, GError **error) {
    if (months < 0 || months > MOST_MONTHS)
        return rf_fail(error, RF_ERROR_USAGE, "--months takes a number from 1 to %d", MOST_MONTHS);
    g_auto(rf_scanning) scanning = {0};
    if (!rf_scanning_open(&scanning, call->arguments[0], &given, error))
        return false;
    g_autoptr(json_t) schema = rf_schema_if_any(&call->address);
    unsigned reach = revision ? MOST_MONTHS : MAX(months, RF_MOST_REPLAYED_MONTHS);
    if (!rf_scanning_start(&scanning, &call->address, schema, reach, error))
        return false;
    g_autoptr(GString) rows = rows_path ? g_string_new(NULL) : NULL;
    rf_backtest_options options = {.seed = call->seed, .prior = scanning.prior, .rows = rows};
    g_autoptr(json_t) result = run_backtest(scanning.scan, &options, error);
    if (!result || (rows && !g_file_set_contents(rows_path, rows->str, (gssize)rows->len, error)))
        return false;
    if (!rf_integer_at(result, "fixes"))
        return rf_fail(
            error, RF_ERROR_INVALID,
            "none of that code was fixed in the time that followed, so no ranking can be "
            "told from another; try --months, --at or --fixes");
    (call->json ? rf_print_json : print_result)(result);
    return true;
}

const rf_command rf_backtest_command = {
    .name = "backtest",
    .arguments = "[REPO]",
    .summary = "Compare scan's list with other rankings, on a repository's past",
    .details =
        "Replays the past as `riffle scan` does, and counts the fixes that landed in the first\n"
        "5%, 10% and 20% of the lines of its list, beside rankings by commits, complexity, "
        "earlier\n"
        "fixes and size. It changes no project, but shares a scan's options and caches.\n"
        "\n"
        "  riffle backtest\n"
        "  riffle backtest ~/src/app --months 24\n"
        "  riffle backtest --at v2.0\n",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .scans = true,
    .options = OPTIONS,
    .run = run,
};
