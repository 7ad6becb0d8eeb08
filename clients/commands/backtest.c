/* `riffle backtest`: how well a scan at an earlier commit would have found the fixes after it. */
#include "clients/scan/backtest.h"

#include "clients/cli/output.h"
#include "clients/commands/scanning.h"
#include "clients/scan/summary.h"
#include "clients/views/grid.h"

enum { FEW_FIXED_FILES = 30 };

static rf_scanning_options given;
static char *revision;

static const GOptionEntry OPTIONS[] = {
    {"at", 0, 0, G_OPTION_ARG_FILENAME, &revision, "The commit to stand at (one period ago)",
     "REV"},
    {"count", 'n', 0, G_OPTION_ARG_FILENAME, &given.count, "How many files are read (a fifth)",
     "N"},
    RF_SCANNING_OPTIONS(given),
    {0},
};

static bool find_stand(rf_scanning *scanning, GError **error) {
    const rf_git_history *history = scanning->history;
    rf_inspection_options *options = &scanning->options;
    size_t head = options->later_reach = history->order->count;
    if (!revision) {
        options->present =
            rf_period_start(rf_period_settle(options->period, history, head), history, head);
        return options->present ||
               rf_fail(error, RF_ERROR_INVALID,
                       "the history is too %s for a back-test: it does not span a period",
                       scanning->repository->shallow ? "shallow" : "young");
    }
    g_autofree char *commit = rf_repository_resolve(scanning->repository, revision, error);
    if (!commit)
        return false;
    options->present = rf_commit_order_reach(history->order, commit);
    return options->present ||
           rf_fail(error, RF_ERROR_INVALID,
                   "%s is not among the commits of `git log --first-parent`", revision);
}

static void print_result(const json_t *result) {
    long long fixed = rf_integer_at(result, "fixed");
    rf_print("Of %lld files on %s, %lld were fixed in the %lld commits up to %s. How many of those "
             "each\nranking would have found:\n\n",
             rf_integer_at(result, "files"), rf_string_at(json_object_get(result, "at"), "date"),
             fixed, rf_integer_at(result, "commits"),
             rf_string_at(json_object_get(result, "until"), "date"));
    g_autofree char *headings =
        g_strdup_printf("ranked by|>AUC|>in its top %lld files|>in its top 20%% of lines",
                        rf_integer_at(result, "top"));
    g_autoptr(rf_grid) grid = rf_grid_new(headings);
    const char *name;
    const json_t *scores;
    json_object_foreach (json_object_get(result, "rankings"), name, scores) {
        rf_grid_add(grid, "%s", name);
        rf_grid_add_number(grid, "%.3f", rf_number_at(scores, "auc"));
        rf_grid_add_number(grid, "%.1f", rf_number_at(scores, "found_in_top"));
        rf_grid_add_number(grid, "%.1f", rf_number_at(scores, "found_in_fifth_of_lines"));
    }
    rf_grid_print(grid);
    rf_print(
        "\n`fixes` counts earlier fixes; `bugspots` weighs the latest most. Ties are shared.\n");
    if (fixed < FEW_FIXED_FILES)
        rf_print("With so few fixed files, small differences are chance.\n");
}

static bool run(const rf_call *call, GError **error) {
    g_auto(rf_scanning) scanning = {0};
    if (!rf_scanning_open(&scanning, call, &given, error) ||
        !rf_scanning_read_history(&scanning, &call->address, error) ||
        !find_stand(&scanning, error) || !rf_scanning_inspect(&scanning, error))
        return false;
    const rf_file_table *files = scanning.inspection->files;
    json_int_t later_commits = (json_int_t)(files->later_reach - files->reach);
    if (!files->fixed_count || files->fixed_count == files->rows)
        return rf_fail(error, RF_ERROR_INVALID,
                       "%s of these files were fixed in the %lld commits that followed, so no "
                       "ranking can be told from another; try --at, --period or --fixes",
                       files->fixed_count ? "all" : "none", later_commits);
    size_t top = scanning.count ? MIN(scanning.count, files->rows) : (files->rows + 4) / 5;
    g_autoptr(json_t) scored = rf_inspection_backtest(scanning.inspection, top, call->seed, error);
    if (!scored)
        return false;
    g_autoptr(json_t) result =
        json_pack("{sb so so sI sI sI sI sO}", "ok", true, "at",
                  rf_point_document(scanning.history, files->reach), "until",
                  rf_point_document(scanning.history, files->later_reach), "commits", later_commits,
                  "files", (json_int_t)files->rows, "fixed", (json_int_t)files->fixed_count, "top",
                  (json_int_t)top, "scan", scanning.summary);
    json_object_update(result, scored);
    (call->json ? rf_print_json : print_result)(result);
    return true;
}

const rf_command rf_backtest_command = {
    .name = "backtest",
    .arguments = "[REPO]",
    .summary = "Check on a repository's past how well scan finds the files to be fixed",
    .details =
        "Stands at an earlier commit, ranks its files as `riffle scan` would have then, and\n"
        "counts how many of the files that were fixed afterwards it found, beside ranking by\n"
        "size and by earlier fixes. It changes no project, but shares a scan's caches.\n"
        "\n"
        "  riffle backtest\n"
        "  riffle backtest ~/src/app --at v2.0\n",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .scans = true,
    .options = OPTIONS,
    .run = run,
};
