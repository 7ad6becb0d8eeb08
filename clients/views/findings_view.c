#include "clients/views/findings_view.h"

#include "clients/cli/output.h"
#include "clients/connection/findings.h"
#include "clients/formats/writing/markdown.h"
#include "clients/formats/writing/sarif.h"

static const rf_sarif_rule FINDING = {
    .id = "finding",
    .summary = "A defect that a person found",
    .description = "Someone read this code and found a defect, and no fix has touched it since.",
    .help = "The message has their note. The finding closes when a scan sees a fix of this code. "
            "If it was no defect, `riffle label ID good` takes it back.",
};

static const char *const STATES[][2] = {{"open", "the code is as it was"},
                                        {"changed", "the code has changed since"},
                                        {"fixed", "the code has been fixed since"},
                                        {"removed", "the code is gone"}};

static const char NONE[] = "Nobody has found a defect yet.\n";

void rf_append_plain_text(GString *out, const char *text) {
    g_string_append(out, text);
}

void rf_append_date(GString *out, long long time_ms) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(time_ms / 1000);
    g_autofree char *date = time ? g_date_time_format(time, "%F") : g_strdup("-");
    g_string_append(out, date);
}

void rf_append_finding(GString *out, const json_t *finding, rf_text_appender *append) {
    g_string_append(out, "found by ");
    append(out, rf_string_at(finding, "labeler"));
    g_string_append(out, " on ");
    rf_append_date(out, rf_integer_at(finding, "time"));
    if (rf_string_at(finding, "note")) {
        g_string_append(out, ": ");
        append(out, rf_string_at(finding, "note"));
    }
}

static const char *state_in_words(const json_t *finding) {
    const char *state = rf_string_at(finding, "state");
    for (size_t i = 0; i < G_N_ELEMENTS(STATES); i++)
        if (g_str_equal(state, STATES[i][0]))
            return STATES[i][1];
    return state;
}

static void append_place(GString *out, const json_t *finding, rf_text_appender *append) {
    append(out, rf_string_at(finding, "id"));
    if (rf_integer_at(finding, "line"))
        g_string_append_printf(out, ", line %lld", rf_integer_at(finding, "line"));
    g_string_append_printf(out, " (%s)", state_in_words(finding));
}

void rf_print_findings(const json_t *reply) {
    size_t i;
    const json_t *finding;
    json_array_foreach (rf_field_at(reply, "findings"), i, finding) {
        g_autoptr(GString) place = g_string_new(NULL), found = g_string_new(NULL);
        append_place(place, finding, rf_append_plain_text);
        rf_append_finding(found, finding, rf_append_plain_text);
        rf_print("%-8s %s\n", rf_string_at(finding, "state"), place->str);
        rf_print_lines(stdout, "       | ", found->str);
    }
    if (!i)
        rf_tell(NONE);
}

void rf_print_findings_as_markdown(const json_t *reply) {
    rf_print("### Findings\n\n");
    size_t i;
    const json_t *finding;
    json_array_foreach (rf_field_at(reply, "findings"), i, finding) {
        g_autoptr(GString) item = g_string_new(rf_finding_is_open(finding) ? "- [ ] " : "- [x] ");
        append_place(item, finding, rf_markdown_append_text);
        rf_append_finding(g_string_append(item, ", "), finding, rf_markdown_append_text);
        rf_print("%s\n", item->str);
    }
    if (!i)
        rf_print(NONE);
}

void rf_print_findings_as_sarif(const json_t *reply) {
    g_autoptr(json_t) log = rf_sarif_log_new(&FINDING, json_object());
    size_t i;
    const json_t *finding;
    json_array_foreach (rf_field_at(reply, "findings"), i, finding) {
        g_autoptr(GString) message = g_string_new(NULL);
        append_place(message, finding, rf_append_plain_text);
        rf_append_finding(g_string_append(message, ", "), finding, rf_append_plain_text);
        if (rf_finding_is_open(finding))
            rf_sarif_log_add(log, finding, "warning", message->str);
    }
    rf_print_json(log);
}
