/* `riffle scan`: from a git repository to a ranked list. */
#include "clients/cli/output.h"
#include "clients/commands/scanning.h"
#include "clients/scan/stream/publishing.h"
#include "clients/views/next_view.h"
#include "engine/project/server/lock.h"

static rf_scanning_options given;
static gint64 count = 10;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many modules to list (10)", "N"},
    RF_SCANNING_OPTIONS(given),
    {0},
};

static json_t *ask(rf_connection *connection, const char *op, GError **error) {
    return rf_connection_call(connection, json_pack("{ss}", "op", op), NULL, error);
}

static void tell_changes(const json_t *summary, const json_t *status) {
    const json_t *periods = rf_field_at(summary, "periods");
    rf_tell("Modules: %lld added, %lld removed. %lld-month periods: %lld replayed",
            rf_integer_at(summary, "added"), rf_integer_at(summary, "removed"),
            rf_integer_at(periods, "months"), rf_integer_at(periods, "replayed"));
    if (rf_integer_at(periods, "kept") || rf_integer_at(periods, "withdrawn"))
        rf_tell(", %lld kept and %lld withdrawn", rf_integer_at(periods, "kept"),
                rf_integer_at(periods, "withdrawn"));
    rf_tell(".\n");
    if (rf_integer_at(summary, "outdated"))
        rf_tell("Labelled modules that have changed, and are back on the list: %lld.\n",
                rf_integer_at(summary, "outdated"));
    if (rf_integer_at(status, "incomplete"))
        rf_tell("%lld modules wait for the project's other extractors; `riffle flush` ranks them "
                "as they are.\n",
                rf_integer_at(status, "incomplete"));
    rf_tell("\n");
}

static bool show_top(rf_connection *connection, json_t *summary, bool json, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) top = rf_connection_call(
        connection, json_pack("{ss sI}", "op", "next", "n", (json_int_t)count), NULL, &cause);
    if (!top && !g_error_matches(cause, RF_ERROR, RF_ERROR_FORBIDDEN)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!top)
        rf_tell("All is fed. This key may not read the ranking.\n");
    if (json) {
        g_autoptr(json_t) reply = top ? json_copy(top) : json_pack("{sb}", "ok", true);
        json_object_set(reply, "scan", summary);
        rf_print_json(reply);
    } else if (top) {
        rf_print_next(top);
    }
    return true;
}

static bool conclude(rf_connection *connection, json_t *summary, bool json, GError **error) {
    g_autoptr(json_t) status = ask(connection, "status", error);
    g_autoptr(json_t) forecasts = status ? ask(connection, "forecasts", error) : NULL;
    if (!forecasts)
        return false;
    const char *proof = rf_string_at(rf_field_at(forecasts, "pooled_year"), "summary");
    json_object_set_new(summary, "proof", proof ? json_string(proof) : json_null());
    rf_tell_scan_summary(summary);
    tell_changes(summary, status);
    if (!show_top(connection, summary, json, error))
        return false;
    if (proof)
        rf_tell("\n%s.\n", proof);
    return true;
}

/* Two scans at once would teach each other's forecasts their future. Where no cache can be kept,
 * there is no place for the lock either. */
static bool await_turn(const rf_address *address, const char *root, rf_lock **lock,
                       GError **error) {
    g_autofree char *caches = rf_scan_cache_directory(address, root);
    if (g_mkdir_with_parents(caches, 0700) != 0)
        return true;
    *lock = rf_directory_lock(caches, error);
    return *lock;
}

static bool run(const rf_call *call, GError **error) {
    if (count < 1)
        return rf_fail(error, RF_ERROR_USAGE, "-n must be 1 or more");
    g_auto(rf_scanning) scanning = {0};
    if (!rf_scanning_open(&scanning, call->arguments[0], &given, error))
        return false;
    rf_address address = call->address;
    address.creates = true;
    /* This also makes the project, so that its directory is private before a cache is written
     * there. */
    g_autoptr(rf_connection) connection = rf_connection_new(&address, error);
    g_autoptr(rf_lock) turn = NULL;
    if (!connection || !await_turn(&address, scanning.repository->root, &turn, error))
        return false;
    g_autoptr(json_t) schema = ask(connection, "schema", error);
    if (!schema || !rf_call_apply_seed(call, error) ||
        !rf_scanning_start(&scanning, &address, schema, RF_MOST_REPLAYED_MONTHS, error))
        return false;
    g_autoptr(json_t) summary = rf_scan_publish(scanning.scan, connection, schema,
                                                scanning.remembered, scanning.prior, error);
    return summary && conclude(connection, summary, call->json, error);
}

const rf_command rf_scan_command = {
    .name = "scan",
    .arguments = "[REPO]",
    .summary = "List the functions of a git repository where the next fixes will land",
    .details =
        "Measures the functions of the commit that is checked out, from their code and from the\n"
        "history of their lines. It replays the past month by month, to learn from the fixes\n"
        "and to show how many of them its list would have held. A second scan does only the\n"
        "new work. Options are remembered, and " RF_OPTIONS_FILE
        " at the repository's root can set\n"
        "those that say which files and fixes count.\n"
        "\n"
        "  riffle scan\n"
        "  riffle scan ~/src/app --exclude legacy -n 20\n"
        "  riffle scan --fixes-from jira-bugs.csv\n",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .scans = true,
    .options = OPTIONS,
    .run = run,
};
