/* `riffle review`: the functions that a change touches, in the order in which to read them. */
#include "clients/scan/review/review.h"

#include "clients/cli/output_formats.h"
#include "clients/commands/scanning.h"
#include "clients/views/review_view.h"
#include "engine/project/server/directory.h"

static rf_scanning_options given;
static gint64 count = G_MAXINT64;
static char *format, *fail_above;

static const GOptionEntry OPTIONS[] = {
    {"count", 'n', 0, G_OPTION_ARG_INT64, &count, "How many functions to list (all)", "N"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
     "text (the default), markdown, sarif, github or json", "FORMAT"},
    {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &fail_above,
     "Exit with 1 if a function's risk is above this, such as 0.2 or 20%", "RISK"},
    RF_SCANNING_OPTIONS(given),
    {0},
};

static const rf_output_format FORMATS[] = {{"text", rf_print_review},
                                           {"markdown", rf_print_review_as_markdown},
                                           {"sarif", rf_print_review_as_sarif},
                                           {"github", rf_print_review_as_annotations},
                                           {0}};

static bool read_limit(double *limit, GError **error) {
    char *end = NULL;
    *limit = fail_above ? g_ascii_strtod(fail_above, &end) : 1;
    if (!fail_above)
        return true;
    *limit /= *end == '%' ? 100 : 1;
    return (end > fail_above && !end[*end == '%'] && *limit >= 0 && *limit <= 1) ||
           rf_fail(error, RF_ERROR_USAGE,
                   "--fail-above takes a risk such as 0.2 or 20%%, not \"%s\"", fail_above);
}

static bool check_limit(const json_t *modules, double limit, GError **error) {
    size_t i, above = 0;
    const json_t *module, *worst = NULL;
    json_array_foreach (modules, i, module) {
        double risk = rf_number_at(module, "risk");
        above += risk > limit;
        if (risk > limit && (!worst || risk > rf_number_at(worst, "risk")))
            worst = module;
    }
    return !worst ||
           rf_fail(error, RF_ERROR_CONFLICT,
                   "risks above %g%%: %zu; the highest is that of %s, %.1f%%", 100 * limit, above,
                   rf_string_at(worst, "id"), 100 * rf_number_at(worst, "risk"));
}

/* Only the lack of a project is no fault. */
static bool open_project(const rf_call *call, rf_connection **project, json_t **schema,
                         GError **error) {
    if (!call->address.endpoint && !rf_directory_require(call->address.directory, false, NULL))
        return true;
    *project = rf_connection_new(&call->address, error);
    if (*project)
        *schema = rf_connection_call(*project, json_pack("{ss}", "op", "schema"), NULL, error);
    return *schema;
}

static json_t *make_review(const rf_call *call, GError **error) {
    g_auto(rf_scanning) scanning = {0};
    if (!rf_scanning_open(&scanning, NULL, &given, error))
        return NULL;
    g_autoptr(rf_range) range = rf_range_new(scanning.repository, call->arguments[0], error);
    scanning.at = range;
    g_autoptr(rf_connection) project = NULL;
    g_autoptr(json_t) schema = NULL;
    if (!range || !open_project(call, &project, &schema, error) ||
        !rf_scanning_start(&scanning, &call->address, schema, 0, error))
        return NULL;
    return rf_review(range, scanning.scan, project, schema, scanning.prior, error);
}

static bool run(const rf_call *call, GError **error) {
    if (count < 1)
        return rf_fail(error, RF_ERROR_USAGE, "-n must be 1 or more");
    double limit;
    rf_printer *print = rf_printer_named(FORMATS, format, call->json, error);
    g_autoptr(json_t) review = print && read_limit(&limit, error) ? make_review(call, error) : NULL;
    if (!review)
        return false;
    json_t *modules = rf_field_at(review, "modules");
    bool passes = check_limit(modules, limit, error);
    while (json_array_size(modules) > (guint64)count)
        json_array_remove(modules, json_array_size(modules) - 1);
    print(review);
    return passes;
}

const rf_command rf_review_command = {
    .name = "review",
    .arguments = "[RANGE]",
    .summary = "List the functions that a change touches, in the order in which to read them",
    .details =
        "With no RANGE, the change is your branch against its upstream or the default branch, "
        "with\n"
        "your uncommitted work. It needs no project, and changes none. If the repository has been\n"
        "scanned, it is quicker, uses what was learned, and shows open findings.\n\n"
        "  riffle review\n"
        "  riffle review origin/main..HEAD --format markdown\n"
        "  riffle review 'HEAD^!' --fail-above 20%\n",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .scans = true,
    .options = OPTIONS,
    .run = run,
};
