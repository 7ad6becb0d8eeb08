#include "clients/views/review_view.h"

#include "clients/cli/output.h"
#include "clients/formats/writing/markdown.h"
#include "clients/formats/writing/sarif.h"
#include "clients/views/findings_view.h"
#include "clients/views/next_view.h"

/* GitHub takes comments of up to 65,536 characters. */
enum { SHOWN_FIXES = 2, SHOWN_SPANS = 4, MOST_MARKDOWN_BYTES = 60000 };

static const rf_sarif_rule CHANGED_MODULE = {
    .id = "changed-module",
    .summary = "Changed code, in the order in which to read it",
    .description = "This change touches the code here. The risk is a forecast from the code's "
                   "measures and history, and no defect has been found in the change.",
    .help = "Read the results in their order. Each names the code's past fixes and open findings.",
};

static long long span_end(const json_t *module, size_t span, size_t end) {
    return json_integer_value(
        json_array_get(json_array_get(rf_field_at(module, "changed"), span), end));
}

static void append_spans(GString *out, const json_t *module) {
    size_t count = json_array_size(rf_field_at(module, "changed"));
    bool is_one = count == 1 && span_end(module, 0, 0) == span_end(module, 0, 1);
    g_string_append(out, is_one ? "line " : "lines ");
    for (size_t i = 0; i < MIN(count, SHOWN_SPANS); i++) {
        g_string_append_printf(out, "%s%lld", i ? ", " : "", span_end(module, i, 0));
        if (span_end(module, i, 1) > span_end(module, i, 0))
            g_string_append_printf(out, "-%lld", span_end(module, i, 1));
    }
    g_string_append(out, count > SHOWN_SPANS ? " and more" : "");
}

static char *risk_of(const json_t *module, double days) {
    char *words = rf_risk_words(rf_number_at(module, "risk"), days);
    return words ? words : g_strdup("unknown");
}

/* The module's open findings and last fixes, a sentence each. The caller frees the list. */
static char **details_of(const json_t *module, rf_text_appender *append) {
    g_autoptr(GStrvBuilder) details = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(NULL);
    size_t i;
    const json_t *entry, *fixes = rf_field_at(module, "fixes");
    json_array_foreach (rf_field_at(module, "findings"), i, entry) {
        rf_append_finding(g_string_assign(text, "open finding, "), entry, append);
        g_strv_builder_add(details, text->str);
    }
    for (i = 0; i < MIN(json_array_size(fixes), SHOWN_FIXES); i++) {
        entry = json_array_get(fixes, i);
        rf_append_date(g_string_assign(text, "fixed on "), rf_integer_at(entry, "time"));
        g_string_append_printf(text, " by %.9s: ", rf_string_at(entry, "commit"));
        append(text, rf_string_at(entry, "subject"));
        g_strv_builder_add(details, text->str);
    }
    return g_strv_builder_end(details);
}

static char *missing_in_words(const json_t *missing, rf_text_appender *append) {
    GString *text = g_string_new("Not in this change: ");
    append(text, rf_string_at(missing, "path"));
    g_string_append_printf(text, ", which changed in %lld of the last %lld commits to ",
                           rf_integer_at(missing, "together"), rf_integer_at(missing, "commits"));
    append(text, rf_string_at(missing, "with"));
    return g_string_free(g_string_append_c(text, '.'), false);
}

static char *heading_of(const json_t *review, rf_text_appender *append) {
    const json_t *change = rf_field_at(review, "change");
    long long commits = rf_integer_at(change, "commits"),
              matched = rf_integer_at(review, "matched");
    bool uncommitted = json_is_true(rf_field_at(change, "uncommitted"));
    GString *text = g_string_new(NULL);
    if (commits || !uncommitted)
        g_string_printf(text, "%lld commit%s%s", commits, commits == 1 ? "" : "s",
                        uncommitted ? " and uncommitted work" : "");
    else
        g_string_assign(text, "Uncommitted work");
    if (rf_string_at(change, "against"))
        append(g_string_append(text, " since "), rf_string_at(change, "against"));
    if (matched)
        g_string_append_printf(text, ": %lld piece%s of code to read%s.", matched,
                               matched == 1 ? "" : "s", matched == 1 ? "" : ", in this order");
    else
        g_string_append(text, ": none of the product's code is added or edited.");
    return g_string_free(text, false);
}

static char *footing_of(const json_t *review) {
    const json_t *change = rf_field_at(review, "change");
    return g_strdup_printf(
        "A risk is the chance that the code, as it is after this change, needs a fix within %.0f "
        "days.%s%s",
        rf_number_at(review, "days"),
        json_is_true(rf_field_at(change, "project"))
            ? ""
            : " It comes from the model that ships, as no scanned project is at hand.",
        json_is_true(rf_field_at(change, "whole_history"))
            ? ""
            : " This clone lacks a part of the history, so some fixes are unknown.");
}

void rf_print_review(const json_t *review) {
    g_autofree char *heading = heading_of(review, rf_append_plain_text),
                    *footing = footing_of(review);
    rf_tell("%s\n", heading);
    size_t i, count = json_array_size(rf_field_at(review, "modules"));
    const json_t *entry;
    json_array_foreach (rf_field_at(review, "modules"), i, entry) {
        g_autofree char *risk = risk_of(entry, NAN);
        g_autoptr(GString) spans = g_string_new(NULL);
        append_spans(spans, entry);
        rf_print("\n%5s  %s, %s\n", risk, rf_string_at(entry, "id"), spans->str);
        rf_print("       %s\n", rf_string_at(entry, "why"));
        g_auto(GStrv) details = details_of(entry, rf_append_plain_text);
        for (char **detail = details; *detail; detail++)
            rf_print("       %s\n", *detail);
    }
    json_array_foreach (rf_field_at(review, "missing"), i, entry) {
        g_autofree char *words = missing_in_words(entry, rf_append_plain_text);
        rf_print(i ? "%s\n" : "\n%s\n", words);
    }
    if (count)
        rf_tell("\n%s\n", footing);
}

static void append_item(GString *out, const json_t *module, size_t number) {
    g_autofree char *risk = risk_of(module, NAN);
    g_string_append_printf(out, "%zu. **%s** ", number, risk);
    rf_markdown_append_text(out, rf_string_at(module, "id"));
    append_spans(g_string_append(out, ", "), module);
    g_string_append_printf(out, ": %s\n", rf_string_at(module, "why"));
    g_auto(GStrv) details = details_of(module, rf_markdown_append_text);
    for (char **detail = details; *detail; detail++)
        g_string_append_printf(out, "     - %s\n", *detail);
}

void rf_print_review_as_markdown(const json_t *review) {
    g_autofree char *heading = heading_of(review, rf_markdown_append_text),
                    *footing = footing_of(review);
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "### Where to look\n\n%s\n\n", heading);
    size_t i, shown = 0;
    const json_t *entry, *modules = rf_field_at(review, "modules");
    json_array_foreach (rf_field_at(review, "missing"), i, entry) {
        g_autofree char *words = missing_in_words(entry, rf_markdown_append_text);
        g_string_append_printf(out, "%s\n\n", words);
    }
    for (; shown < json_array_size(modules); shown++) {
        size_t length = out->len;
        append_item(out, json_array_get(modules, shown), shown + 1);
        if (out->len > MOST_MARKDOWN_BYTES) {
            g_string_truncate(out, length);
            break;
        }
    }
    long long more = rf_integer_at(review, "matched") - (long long)shown;
    if (more)
        g_string_append_printf(out, "\n%lld more come after these.\n", more);
    if (shown)
        g_string_append_printf(out, "\n%s\n", footing);
    rf_print_lines(stdout, "", out->str);
}

/* A result that stands at the module's first changed lines, with its `level` and `message`. */
static json_t *result_of(const json_t *review, size_t place) {
    json_t *module = json_array_get(rf_field_at(review, "modules"), place);
    g_autofree char *risk = risk_of(module, rf_number_at(review, "days"));
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%zu of %lld to read: %s, with a risk of %s; %s", place + 1,
                    rf_integer_at(review, "matched"), rf_string_at(module, "id"), risk,
                    rf_string_at(module, "why"));
    g_auto(GStrv) details = details_of(module, rf_append_plain_text);
    for (char **detail = details; *detail; detail++)
        g_string_append_printf(message, "\n%s", *detail);
    json_t *result = json_copy(module);
    json_object_update_new(result, json_pack("{sI sI sb ss}", "line", span_end(module, 0, 0),
                                             "end_line", span_end(module, 0, 1), "warns",
                                             json_array_size(rf_field_at(module, "findings")) > 0,
                                             "message", message->str));
    return result;
}

static long long first_changed_line(const json_t *review, const char *path) {
    size_t i;
    const json_t *module;
    json_array_foreach (rf_field_at(review, "modules"), i, module)
        if (g_str_equal(rf_string_at(module, "path"), path))
            return span_end(module, 0, 0);
    return 1;
}

/* A missing file is told of in the file that it goes with. */
static json_t *results_of(const json_t *review) {
    json_t *results = json_array();
    size_t i;
    const json_t *entry;
    json_array_foreach (rf_field_at(review, "modules"), i, entry)
        json_array_append_new(results, result_of(review, i));
    json_array_foreach (rf_field_at(review, "missing"), i, entry) {
        g_autofree char *words = missing_in_words(entry, rf_append_plain_text);
        long long line = first_changed_line(review, rf_string_at(entry, "with"));
        json_array_append_new(results,
                              json_pack("{ss+ ss sI sI sn sn sb ss}", "id", "without ",
                                        rf_string_at(entry, "path"), "path",
                                        rf_string_at(entry, "with"), "line", line, "end_line", line,
                                        "risk", "size", "warns", true, "message", words));
    }
    return results;
}

void rf_print_review_as_sarif(const json_t *review) {
    g_autoptr(json_t) results = results_of(review);
    g_autoptr(json_t) log =
        rf_sarif_log_new(&CHANGED_MODULE, json_pack("{sO}", "mode", rf_field_at(review, "mode")));
    size_t i;
    const json_t *result;
    json_array_foreach (results, i, result)
        rf_sarif_log_add(log, result,
                         json_is_true(rf_field_at(result, "warns")) ? "warning" : "note",
                         rf_string_at(result, "message"));
    rf_print_json(log);
}

/* A property has the last two escapes too. The caller frees the text. */
static char *for_workflow(const char *text, bool is_property) {
    static const char *const ESCAPES[][2] = {
        {"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}, {":", "%3A"}, {",", "%2C"}};
    GString *escaped = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(ESCAPES) - (is_property ? 0 : 2); i++)
        g_string_replace(escaped, ESCAPES[i][0], ESCAPES[i][1], 0);
    return g_string_free(escaped, false);
}

void rf_print_review_as_annotations(const json_t *review) {
    g_autoptr(json_t) results = results_of(review);
    size_t i;
    const json_t *result;
    json_array_foreach (results, i, result) {
        g_autofree char *path = for_workflow(rf_string_at(result, "path"), true),
                        *message = for_workflow(rf_string_at(result, "message"), false);
        rf_print("::%s file=%s,line=%lld,endLine=%lld,title=riffle::%s\n",
                 json_is_true(rf_field_at(result, "warns")) ? "warning" : "notice", path,
                 rf_integer_at(result, "line"), rf_integer_at(result, "end_line"), message);
    }
}
