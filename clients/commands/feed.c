/* riffle feed */
#include "clients/cli/command.h"
#include "clients/cli/delivery.h"
#include "clients/cli/output.h"
#include "clients/connection/project_schema.h"
#include "engine/server/directory.h"
#include "proto/limits.h"

static char *extractor, *role;
static gboolean unlabelled, replaces;

static const GOptionEntry OPTIONS[] = {
    {"extractor", 0, 0, G_OPTION_ARG_FILENAME, &extractor,
     "The tool that these columns come from, when several measure the same modules", "NAME"},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "bulk (the default), test or reference", "ROLE"},
    {"unlabelled", 0, 0, G_OPTION_ARG_NONE, &unlabelled, "Withhold the goal", NULL},
    {"replace", 0, 0, G_OPTION_ARG_NONE, &replaces,
     "Remove this extractor's modules that the input no longer has", NULL},
    {0},
};

static json_t *ask_status(rf_connection *connection, GError **error) {
    return rf_connection_call(connection, json_pack("{ss}", "op", "status"), NULL, error);
}

/* Opens the project if there is one already, and else leaves both results NULL. */
static bool find_project(const rf_call *call, rf_connection **connection, rf_schema **schema,
                         GError **error) {
    g_autoptr(GError) cause = NULL;
    if (!(*connection = rf_connection_new(&call->address, &cause))) {
        if (g_error_matches(cause, RF_ERROR, RF_ERROR_UNKNOWN) && !call->address.endpoint)
            return true;
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    *schema = rf_project_schema(*connection, error);
    g_autoptr(json_t) status = *schema ? ask_status(*connection, error) : NULL;
    /* Once the default classes are in use, a file's classes must be matched to them. */
    if (status && !(*schema)->goal &&
        (rf_integer_at(status, "eras") || rf_integer_at(status, "open_era")))
        (*schema)->goal = g_strdup("defective");
    return status != NULL;
}

static rf_source *open_checked(const rf_call *call, const char *path, const rf_schema *known,
                               GError **error) {
    g_autofree char *directory = rf_directory_locate(call->address.directory);
    g_autofree char *home = g_path_get_dirname(directory);
    rf_source_options options = call->source;
    options.extractor = extractor;
    options.known = known;
    options.home = home;
    options.reference = g_strcmp0(role, "reference") == 0;
    options.unlabelled = unlabelled;
    options.needs_ids = options.rewinds = true;
    g_autoptr(GError) cause = NULL;
    g_autoptr(rf_source) source = rf_call_source(path, &options, &cause);
    if (source && rf_delivery_check(source, &cause)) {
        if (rf_names_count(rf_source_ids(source)) > 0)
            return g_steal_pointer(&source);
        g_set_error(&cause, RF_ERROR, RF_ERROR_INVALID, "%s has no rows",
                    g_str_equal(path, "-") ? "the input" : path);
    }
    g_set_error(error, cause->domain, cause->code, "%s\nNothing was stored.", cause->message);
    return NULL;
}

static char *feed_name(const char *path, const rf_schema *schema) {
    g_autofree char *name = g_filename_display_basename(path);
    if (!g_str_equal(path, "-"))
        return g_utf8_make_valid(name, MIN(strlen(name), RF_MAX_NAME_BYTES / 2));
    const char *tool = schema->column_count ? rf_names_get(schema->extractors, 0) : "";
    return g_strdup(*tool && !g_str_equal(tool, RF_DEFAULT_EXTRACTOR) ? tool : "stdin");
}

static void print(const json_t *totals, const json_t *status) {
    static const char *const COUNTS[][2] = {{"added", "new"},
                                            {"changed", "changed"},
                                            {"labelled", "newly labelled"},
                                            {"overruled", "left with a person's label"},
                                            {"removed", "removed"}};
    bool any = false;
    rf_print("Rows fed: %lld", rf_integer_at(totals, "accepted"));
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        if (rf_integer_at(totals, COUNTS[i][0]) == 0)
            continue;
        rf_print("%s%lld %s", any ? ", " : " (", rf_integer_at(totals, COUNTS[i][0]), COUNTS[i][1]);
        any = true;
    }
    rf_print("%s. Modules: %lld, of which %lld labelled.\n",
             any ? ")" : " (none is new or changed)", rf_integer_at(status, "rows"),
             rf_integer_at(status, "labelled"));
    if (rf_integer_at(status, "incomplete"))
        rf_tell("%lld wait for another extractor's report. Feed that, or `riffle flush`.\n",
                rf_integer_at(status, "incomplete"));
    if (rf_integer_at(status, "pool"))
        rf_tell("`riffle next` ranks the rest, and `riffle label` teaches it.\n");
    else if (rf_integer_at(status, "labelled"))
        rf_tell("`riffle report` shows how well the learners did.\n");
}

static bool check_options(GError **error) {
    if (role && !g_strv_contains((const char *[]){"bulk", "test", "reference", NULL}, role))
        return rf_fail(error, RF_ERROR_USAGE, "--as is bulk, test or reference, not \"%s\"", role);
    return !extractor || (*extractor && g_utf8_validate(extractor, -1, NULL)) ||
           rf_fail(error, RF_ERROR_USAGE, "--extractor needs a name, in UTF-8");
}

static bool run(const rf_call *call, GError **error) {
    const char *path = call->argument_count ? call->arguments[0] : "-";
    g_autoptr(rf_connection) connection = NULL;
    g_autoptr(rf_schema) known = NULL;
    if (!check_options(error) || !find_project(call, &connection, &known, error))
        return false;
    g_autoptr(rf_source) source = open_checked(call, path, known, error);
    rf_address address = call->address;
    address.creates = true;
    if (!source || (!connection && !(connection = rf_connection_new(&address, error))))
        return false;
    g_autofree char *feed = feed_name(path, rf_source_schema(source));
    rf_delivery delivery = {feed, role ? role : "bulk", replaces};
    g_autoptr(json_t) totals = rf_delivery_send(&delivery, source, connection, error);
    g_autoptr(json_t) status = totals ? ask_status(connection, error) : NULL;
    if (!status)
        return false;
    json_object_set_new(totals, "ok", json_true());
    if (call->json)
        rf_print_json(totals);
    else
        print(totals, status);
    return true;
}

const rf_command rf_feed_command = {
    .name = "feed",
    .arguments = "[FILE|-]",
    .summary = "Add or update modules from a table or a parser's output",
    .details =
        "It reads CSV, TSV, ARFF, JSON Lines and the output of lizard, pmccabe and cloc, and\n"
        "prints what it guessed. The whole input is checked before anything is stored, and\n"
        "feeding it again doubles nothing.\n\n"
        "  riffle feed metrics.csv\n"
        "  lizard --csv . | riffle feed --replace",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
