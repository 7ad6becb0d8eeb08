/* riffle feed */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/feed/feeding.h"
#include "clients/formats/text/spelling.h"
#include "proto/limits.h"

static char *extractor, *role;
static gboolean unlabelled, replace, force;

static const GOptionEntry OPTIONS[] = {
    {"extractor", 0, 0, G_OPTION_ARG_FILENAME, &extractor, "Whose measures these are", "NAME"},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "The rows' role: bulk, test or reference", "ROLE"},
    {"unlabelled", 0, 0, G_OPTION_ARG_NONE, &unlabelled, "Withhold the goal", NULL},
    {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
     "Remove the modules of this extractor and role that the input no longer has", NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Let --replace remove over half of them", NULL},
    {0},
};

/* Each is printed after its count, unless that is 0. */
static const char *const REMARKS[][2] = {
    {"left_out", "Left out, as the project has no module for them"},
    {"unmatched", "Labels left out, as the project has no such module, or has other values for it"},
    {"waiting", "Labels for content that is not here now, which hold when it comes"},
    {"overruled", "Labels that yield to a different one that a person gave here"},
    {"carried", "Labels that hold again, as their content came back or was renamed"},
    {"outdated", "Labelled modules that are back in the pool, as their values changed"},
};

static void print_counts(const json_t *result) {
    long long fed = rf_integer_at(result, "accepted");
    bool spread = json_is_true(rf_field_at(result, "spread"));
    if (json_is_true(rf_field_at(result, "only_labels"))) {
        rf_print("Took only the labels: %lld, of which %lld are new here. No measure changed.\n",
                 fed, rf_integer_at(result, "labelled"));
    } else {
        rf_print("Fed %lld %s%s: %lld new, %lld changed, %lld newly labelled", fed,
                 spread ? "function" : "row", fed == 1 ? "" : "s", rf_integer_at(result, "added"),
                 rf_integer_at(result, "changed"), rf_integer_at(result, "labelled"));
        rf_print(replace ? "; removed %lld.\n" : ".\n", rf_integer_at(result, "removed"));
    }
    if (spread)
        rf_print("Each got the measures of its file.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(REMARKS); i++)
        if (rf_optional_integer(result, REMARKS[i][0]))
            rf_print("%s: %lld.\n", REMARKS[i][1], rf_integer_at(result, REMARKS[i][0]));
    if (rf_integer_at(result, "outdated"))
        rf_print("Their labels go on teaching. With a column `digest` that changes only when a "
                 "module's\ncontent does, a label outlasts new values.\n");
}

static void print_standing(const json_t *status) {
    long long pool = rf_integer_at(status, "pool");
    long long incomplete = rf_integer_at(status, "incomplete");
    rf_print("Modules in the project: %lld (%lld labelled, %lld unlabelled)",
             rf_integer_at(status, "rows"), rf_integer_at(status, "labelled"), pool);
    rf_print(rf_integer_at(status, "reference") ? "; reference rows: %lld.\n" : ".\n",
             rf_integer_at(status, "reference"));
    if (incomplete)
        rf_print("Incomplete, as an extractor has not reported on them: %lld. Feed its measures,\n"
                 "or `riffle flush` to go on with missing cells.\n",
                 incomplete);
    if (g_strcmp0(role, "test") == 0)
        rf_print("Next: `riffle compare` shows where they stand among the reference rows.\n");
    else if (pool)
        rf_print("Next: `riffle next` lists what to look at, and `riffle label` teaches it.\n");
    else if (!incomplete)
        rf_print("Next: `riffle report` gives the scores. Feed unlabelled modules to rank them.\n");
}

static bool run(const rf_call *call, GError **error) {
    if (role && !g_strv_contains((const char *[]){"bulk", "test", "reference", NULL}, role))
        return rf_fail(error, RF_ERROR_USAGE, "--as takes bulk, test or reference, not \"%s\"",
                       role);
    if (extractor &&
        (!*extractor || !rf_check_text(rf_text_of(extractor), RF_MAX_NAME_BYTES, NULL)))
        return rf_fail(error, RF_ERROR_USAGE, "--extractor takes a name of 1 to %d bytes of UTF-8",
                       RF_MAX_NAME_BYTES);
    if (force && !replace)
        return rf_fail(error, RF_ERROR_USAGE, "--force goes with --replace");
    g_autoptr(json_t) result =
        rf_feed(call, &(rf_feed_options){extractor, role, unlabelled, replace, force}, error);
    if (!result)
        return false;
    g_autoptr(json_t) status = json_incref(rf_field_at(result, "status"));
    json_object_del(result, "status");
    json_object_set(result, "incomplete", rf_field_at(status, "incomplete"));
    if (call->json) {
        rf_print_json(result);
    } else {
        print_counts(result);
        print_standing(status);
    }
    return true;
}

const rf_command rf_feed_command = {
    .name = "feed",
    .arguments = "[FILE]",
    .summary = "Bring in modules from a table, or from a parser's output",
    .details =
        "Reads CSV, TSV, ARFF, JSON Lines, and the output of lizard, pmccabe and cloc, from\n"
        "FILE or standard input, and prints what it guessed. The whole input is checked\n"
        "before any of it is stored. Feeding again updates modules and doubles none.\n\n"
        "  riffle feed metrics.csv\n"
        "  lizard --csv . | riffle feed --replace\n"
        "  cloc --by-file --csv . | riffle feed",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
