/* `riffle scan`: from a git repository to a ranked list. */
#include "clients/cli/output.h"
#include "clients/commands/scanning.h"
#include "clients/scan/project.h"
#include "clients/views/next_view.h"

enum { DEFAULT_COUNT = 10 };

static rf_scanning_options given;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_FILENAME, &given.count, "How many files to list (10)", "N"},
    RF_SCANNING_OPTIONS(given),
    {0},
};

static json_t *ask(rf_connection *connection, json_t *request, GError **error) {
    return rf_connection_call(connection, request, NULL, error);
}

/* Also makes the project, so that its directory is private before any cache is written there. */
static bool greet(rf_connection *connection, const rf_call *call, GError **error) {
    g_autoptr(json_t) reply = ask(connection, json_pack("{ss}", "op", "status"), error);
    return reply && rf_call_apply_seed(call, error);
}

static bool tell_changes(rf_connection *connection, const json_t *changes, GError **error) {
    g_autoptr(json_t) status = ask(connection, json_pack("{ss}", "op", "status"), error);
    if (!status)
        return false;
    rf_tell("In the project: %lld files added, %lld changed, %lld removed.\n",
            rf_integer_at(changes, "added"), rf_integer_at(changes, "changed"),
            rf_integer_at(changes, "removed"));
    if (rf_integer_at(status, "incomplete"))
        rf_tell("%lld modules wait for the project's other extractors; `riffle flush` ranks them "
                "as they are.\n",
                rf_integer_at(status, "incomplete"));
    rf_tell("\n");
    return true;
}

static bool show_top(rf_connection *connection, const rf_scanning *scanning, bool json,
                     GError **error) {
    json_int_t count = scanning->count ? (json_int_t)scanning->count : DEFAULT_COUNT;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) top = ask(connection, json_pack("{ss sI}", "op", "next", "n", count), &cause);
    if (!top && !g_error_matches(cause, RF_ERROR, RF_ERROR_FORBIDDEN)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!top)
        rf_tell("All is fed. This key may not read the ranking.\n");
    if (json) {
        g_autoptr(json_t) reply = top ? json_copy(top) : json_pack("{sb}", "ok", true);
        json_object_set(reply, "scan", scanning->summary);
        rf_print_json(reply);
    } else if (top) {
        rf_print_next(top);
    }
    return true;
}

static bool run(const rf_call *call, GError **error) {
    g_auto(rf_scanning) scanning = {0};
    if (!rf_scanning_open(&scanning, call, &given, error))
        return false;
    rf_address address = call->address;
    address.creates = true;
    g_autoptr(rf_connection) connection = rf_connection_new(&address, error);
    if (!connection || !greet(connection, call, error) ||
        !rf_scanning_read_history(&scanning, &address, error))
        return false;
    scanning.options.present = scanning.options.later_reach = scanning.history->order->count;
    scanning.options.keeps_lessons = true;
    if (!rf_scanning_inspect(&scanning, error))
        return false;
    g_autoptr(json_t) changes =
        rf_inspection_publish(scanning.inspection, scanning.repository, connection, error);
    if (!changes || !tell_changes(connection, changes, error))
        return false;
    json_object_update(scanning.summary, changes);
    return show_top(connection, &scanning, call->json, error);
}

const rf_command rf_scan_command = {
    .name = "scan",
    .arguments = "[REPO]",
    .summary = "Measure a git repository, learn from its fixes, and rank its files",
    .details = "Measures the files of the commit that is checked out, with a parser and from the\n"
               "history. It learns from how files stood at earlier commits and which of them were\n"
               "fixed afterwards. The work tree is neither read nor changed, and a second scan\n"
               "does only the new work. `riffle backtest` shows how well this ranks your code.\n"
               "\n"
               "  riffle scan\n"
               "  riffle scan ~/src/app --exclude tests -n 20\n"
               "  riffle scan --fixes '^BUG-\\d+' --period 3m\n",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .scans = true,
    .options = OPTIONS,
    .run = run,
};
