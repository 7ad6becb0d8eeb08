#include "clients/terminal/event_words.h"

#include <stdbool.h>

enum { MOST_IDS = 3 };

static void say_ids(GString *words, const json_t *event) {
    const json_t *ids = rf_field_at(event, "ids"), *labels = rf_optional_field(event, "labels");
    size_t count = json_array_size(ids);
    for (size_t i = 0; i < MIN(count, MOST_IDS); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        g_string_append_printf(words, "%s %s", i ? "," : "",
                               json_string_value(json_array_get(ids, i)));
        if (label)
            g_string_append_printf(words, " as %s", label);
    }
    if (count > MOST_IDS)
        g_string_append_printf(words, " and %zu more", count - MOST_IDS);
}

static void say_query(GString *words, const json_t *event) {
    g_string_append_printf(words, "%s is asked about", rf_string_at(event, "labeler"));
    say_ids(words, event);
}

static void say_label(GString *words, const json_t *event) {
    static const char *const VERBS[][2] = {{"label", "labelled"},
                                           {"correct", "corrected"},
                                           {"undo", "undid"},
                                           {"skip", "skipped"},
                                           {"note", "changed the note of"}};
    const char *action = rf_string_at(event, "action");
    for (size_t v = 0; v < G_N_ELEMENTS(VERBS); v++)
        if (g_strcmp0(action, VERBS[v][0]) == 0)
            g_string_append_printf(words, "%s %s", rf_string_at(event, "labeler"), VERBS[v][1]);
    say_ids(words, event);
}

static void say_era(GString *words, const json_t *event) {
    long long last = rf_integer_at(event, "eras"), closed = rf_integer_at(event, "closed");
    if (closed > 1)
        g_string_append_printf(words, "%lld to ", last - closed + 1);
    g_string_append_printf(words, "%lld closed, %lld tested", last, rf_integer_at(event, "tested"));
    for (const char *const *score = (const char *[]){"pd", "pf", "g", NULL}; *score; score++)
        if (!isnan(rf_number_at(event, *score)))
            g_string_append_printf(words, "  %s %.2f", *score, rf_number_at(event, *score));
}

static void say_mode(GString *words, const json_t *event) {
    g_string_append_printf(words, "%s: %s", rf_string_at(event, "mode"),
                           rf_string_at(event, "reason"));
}

static void say_forecast(GString *words, const json_t *event) {
    const char *name = rf_string_at(event, "name"), *action = rf_string_at(event, "action");
    if (g_strcmp0(action, "outcome") == 0)
        g_string_append_printf(words, "%s has its outcome: %.3g found", name,
                               rf_number_at(event, "defects"));
    else if (g_strcmp0(action, "withdraw") == 0)
        g_string_append_printf(words, "%s is withdrawn", name);
    else if (g_strcmp0(action, "reopen") == 0)
        g_string_append_printf(words, "%s has had its outcome withdrawn", name);
    else
        g_string_append_printf(words, "%s is recorded, of %lld rows", name,
                               rf_integer_at(event, "rows"));
}

static void say_schema(GString *words, const json_t *event) {
    const char *action = rf_string_at(event, "action");
    if (g_strcmp0(action, "rename") == 0) {
        g_string_append_printf(words, "%s is renamed to %s", rf_string_at(event, "from"),
                               rf_string_at(event, "to"));
        return;
    }
    const json_t *columns = rf_field_at(event, "columns");
    g_string_append(words, g_strcmp0(action, "retire") == 0 ? "retired" : "restored");
    for (size_t c = 0; c < json_array_size(columns); c++)
        g_string_append_printf(words, "%s %s", c ? "," : "",
                               json_string_value(json_array_get(columns, c)));
}

/* For a topic that has no words here, as from a newer server. */
static void say_fields(GString *words, const json_t *event) {
    static const char *const COMMON[] = {"topic", "number", "time", NULL};
    const char *name, *separator = "";
    json_t *value;
    json_object_foreach ((json_t *)event, name, value) {
        if (g_strv_contains(COMMON, name))
            continue;
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append_printf(words, "%s%s %s", separator, name, text);
        separator = ", ";
    }
}

static void say_refusal(GString *words, const json_t *event) {
    g_string_append_printf(words, "%s: %s", rf_string_at(event, "feed"),
                           rf_string_at(event, "message"));
}

static void say_gap(GString *words, const json_t *event) {
    g_string_append_printf(words, "%s: %lld lost before put %lld", rf_string_at(event, "feed"),
                           rf_integer_at(event, "lost"), rf_integer_at(event, "seq"));
}

static void say_timeout(GString *words, const json_t *event) {
    g_string_append_printf(words, "%lld stopped waiting for an extractor",
                           rf_integer_at(event, "completed"));
}

char *rf_event_words(const json_t *event) {
    static const struct {
        const char *topic;
        void (*say)(GString *words, const json_t *event);
    } TOPICS[] = {{"era", say_era},   {"query", say_query},       {"label", say_label},
                  {"mode", say_mode}, {"forecast", say_forecast}, {"refusal", say_refusal},
                  {"gap", say_gap},   {"timeout", say_timeout},   {"schema", say_schema}};
    const char *topic = rf_string_at(event, "topic");
    GString *words = g_string_new(NULL);
    g_string_append_printf(words, "%-6s ", topic);
    size_t t = 0;
    while (t < G_N_ELEMENTS(TOPICS) && g_strcmp0(topic, TOPICS[t].topic) != 0)
        t++;
    (t < G_N_ELEMENTS(TOPICS) ? TOPICS[t].say : say_fields)(words, event);
    return g_string_free(words, false);
}
