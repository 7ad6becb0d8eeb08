/* riffle status */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/monitoring/prometheus.h"
#include "clients/views/grid.h"

static gboolean prometheus;

static const GOptionEntry OPTIONS[] = {
    {"prometheus", 0, 0, G_OPTION_ARG_NONE, &prometheus,
     "Print metrics in Prometheus's text format", NULL},
    {0},
};

static void print_refusals(json_t *feeds) {
    const char *name;
    json_t *feed;
    json_object_foreach (feeds, name, feed) {
        const json_t *refusal = rf_field_at(feed, "last_refusal");
        if (!json_is_object(refusal))
            continue;
        const char *message = rf_string_at(refusal, "message");
        g_autofree char *when = rf_local_time(rf_integer_at(refusal, "time"));
        rf_print("\n%s was last refused at %s:\n  %s\n", name, when,
                 message ? message : rf_string_at(refusal, "error"));
    }
}

static void print_feeds(json_t *feeds) {
    g_autoptr(rf_grid) grid = rf_grid_new("feed|>rows|>next seq|>gaps|>lost|>refused|last heard");
    const char *name;
    json_t *feed;
    json_object_foreach (feeds, name, feed) {
        static const char *const COUNTS[] = {"rows", "next_seq", "gaps", "lost", "refusals"};
        g_autofree char *when = rf_local_time(rf_integer_at(feed, "time"));
        rf_grid_add(grid, "%s", name);
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
            rf_grid_add(grid, "%lld", rf_integer_at(feed, COUNTS[i]));
        rf_grid_add(grid, "%s", rf_integer_at(feed, "time") ? when : "never");
    }
    rf_grid_print(grid);
    print_refusals(feeds);
}

static void print_labelled(const json_t *reply) {
    rf_print("labelled    %lld", rf_integer_at(reply, "labelled"));
    const char *name;
    json_t *count;
    const char *separator = ": ";
    json_object_foreach (rf_field_at(reply, "classes"), name, count) {
        rf_print("%s%lld %s", separator, json_integer_value(count), name);
        separator = ", ";
    }
    rf_print("; the target is %s\n", rf_string_at(reply, "target"));
}

static void print(const json_t *reply) {
    rf_print("mode        %s\n", rf_string_at(reply, "mode"));
    rf_print("evidence    %s\n", rf_string_at(rf_field_at(reply, "evidence"), "summary"));
    rf_print("modules     %lld\n", rf_integer_at(reply, "rows"));
    print_labelled(reply);
    rf_print("pool        %lld, of which %lld leased\n", rf_integer_at(reply, "pool"),
             rf_integer_at(reply, "leased"));
    if (rf_integer_at(reply, "incomplete"))
        rf_print("incomplete  %lld wait for an extractor; see `riffle flush`, and `configure "
                 "--wait-seconds`\n",
                 rf_integer_at(reply, "incomplete"));
    if (rf_integer_at(reply, "reference"))
        rf_print("reference   %lld rows\n", rf_integer_at(reply, "reference"));
    rf_print("eras        %lld closed; labels in the open one: %lld\n",
             rf_integer_at(reply, "eras"), rf_integer_at(reply, "open_era"));
    rf_print("learner     %s, asking by %s\n", rf_string_at(reply, "learner"),
             rf_string_at(reply, "strategy"));
    if (rf_optional_field(reply, "prior_unused"))
        rf_print("prior       unused: it has none of the project's columns, or not its target\n");
    if (json_object_size(rf_field_at(reply, "feeds")) > 0) {
        rf_print("\n");
        print_feeds(rf_field_at(reply, "feeds"));
    }
}

static void print_metrics(const json_t *reply) {
    g_autofree char *text = rf_prometheus_text(reply);
    fputs(text, stdout);
}

static bool run(const rf_call *call, GError **error) {
    if (prometheus && call->json)
        return rf_fail(error, RF_ERROR_USAGE, "give --prometheus or --json, not both");
    if (prometheus)
        return rf_call_and_print(call, rf_prometheus_request(), print_metrics, error);
    return rf_call_and_print(call, json_pack("{ss}", "op", "status"), print, error);
}

const rf_command rf_status_command = {
    .name = "status",
    .arguments = "",
    .summary = "Show the mode and its evidence, the counts and the feeds",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
