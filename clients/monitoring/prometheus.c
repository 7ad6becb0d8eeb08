#include "clients/monitoring/prometheus.h"

#include "clients/cli/output.h"

/* `field` is in the status, or in the part of it that is called `part`. */
typedef struct {
    const char *name, *part, *field, *help;
} metric;

// clang-format off
static const metric OF_THE_PROJECT[] = {
    {"evidence_progress", "evidence", "progress", "How far the evidence is on its way to management, from 0 to 1."},
    {"evidence_labels", "evidence", "labels", "Labels that have counted as evidence."},
    {"evidence_odds", "evidence", "odds", "In commissioning, the odds that riffle is better than chance."},
    {"evidence_doubt", "evidence", "doubt", "In management, how near it is to losing that mode, from 0 to 1."},
    {"modules", NULL, "rows", "Current modules."},
    {"labelled_modules", NULL, "labelled", "Current modules that have a label."},
    {"pool_modules", NULL, "pool", "Current modules that have no label."},
    {"incomplete_modules", NULL, "incomplete", "Modules that wait for an extractor."},
    {"leased_modules", NULL, "leased", "Modules that are leased to a labeler."},
    {"reference_rows", NULL, "reference", "Rows that are only learned from."},
    {"eras", NULL, "eras", "Closed eras."},
    {"events_total", NULL, "last_event", "Events so far."},
    {"store_bytes", NULL, "store_bytes", "The size of the store's files."},
};

static const metric OF_EACH_FEED[] = {
    {"feed_age_seconds", NULL, "age", "The time since the feed's last accepted put."},
    {"feed_rows_total", NULL, "rows", "Rows in the feed's accepted puts."},
    {"feed_gaps_total", NULL, "gaps", "Gaps in the numbers of the feed's published puts."},
    {"feed_lost_puts_total", NULL, "lost", "Puts that were lost in those gaps."},
    {"feed_refusals_total", NULL, "refusals", "Puts of the feed that were refused."},
};
// clang-format on

json_t *rf_prometheus_request(void) {
    return json_pack("{ss sb}", "op", "status", "gauges", true);
}

static void write_heading(GString *text, const char *name, const char *help) {
    g_string_append_printf(text, "# HELP riffle_%s %s\n# TYPE riffle_%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* The format has no escape for most control characters, so they are first made harmless. */
static void write_label(GString *text, const char *key, const char *value) {
    g_autofree char *harmless = rf_harmless(value);
    g_string_append_printf(text, "{%s=\"", key);
    for (const char *next = harmless; *next; next++) {
        if (*next == '\\' || *next == '"')
            g_string_append_c(text, '\\');
        g_string_append_c(text, *next);
    }
    g_string_append(text, "\"}");
}

/* A value that is not known has no sample. `key` is NULL for a sample with no label. */
static void write_sample(GString *text, const char *name, const char *key, const char *label,
                         double value) {
    if (isnan(value))
        return;
    g_string_append_printf(text, "riffle_%s", name);
    if (key)
        write_label(text, key, label);
    g_string_append_printf(text, " %.15g\n", value);
}

char *rf_prometheus_text(const json_t *status) {
    GString *text = g_string_new(NULL);
    write_heading(text, "mode", "1 for the mode that the project is in, and 0 for the other.");
    for (const char *const *mode = (const char *[]){"commissioning", "management", NULL}; *mode;
         mode++)
        write_sample(text, "mode", "mode", *mode,
                     g_strcmp0(*mode, rf_string_at(status, "mode")) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(OF_THE_PROJECT); i++) {
        const metric *each = &OF_THE_PROJECT[i];
        const json_t *part = each->part ? rf_field_at(status, each->part) : status;
        write_heading(text, each->name, each->help);
        write_sample(text, each->name, NULL, NULL, rf_number_at(part, each->field));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OF_EACH_FEED); i++) {
        const metric *each = &OF_EACH_FEED[i];
        write_heading(text, each->name, each->help);
        const char *name;
        json_t *feed;
        json_object_foreach (rf_field_at(status, "feeds"), name, feed)
            write_sample(text, each->name, "feed", name, rf_number_at(feed, each->field));
    }
    return g_string_free(text, false);
}
