#include "clients/formats/writing/findings.h"

#include <stdbool.h>

/* A module with no path of its own may well be named by one. */
static const char *path_of(const json_t *module) {
    const char *path = rf_string_at(module, "path");
    return path ? path : rf_string_at(module, "id");
}

static long long line_of(const json_t *module) {
    return MAX(rf_integer_at(module, "line"), 1);
}

static char *message_of(const json_t *module) {
    GString *message = g_string_new(NULL);
    const char *id = rf_string_at(module, "id");
    if (!g_str_equal(id, path_of(module)))
        g_string_append_printf(message, "%s: ", id);
    if (!isnan(rf_number_at(module, "risk")))
        g_string_append_printf(message, "risk %.0f%%: ", 100 * rf_number_at(module, "risk"));
    return g_string_free(g_string_append(message, rf_string_at(module, "why")), false);
}

char **rf_location_lines(const json_t *next_reply) {
    const json_t *modules = json_object_get(next_reply, "modules");
    char **lines = g_new0(char *, json_array_size(modules) + 1);
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        g_autofree char *message = message_of(module);
        lines[i] = g_strdup_printf("%s:%lld: %s", path_of(module), line_of(module), message);
    }
    return lines;
}

/* SARIF reads square brackets as a link, and braces as a placeholder. */
static char *as_plain_text(const char *message) {
    static const char *const ESCAPES[][2] = {
        {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}};
    GString *text = g_string_new(message);
    for (size_t i = 0; i < G_N_ELEMENTS(ESCAPES); i++)
        g_string_replace(text, ESCAPES[i][0], ESCAPES[i][1], 0);
    return g_string_free(text, false);
}

static json_t *sarif_result(const json_t *module, bool is_proven) {
    const char *path = path_of(module);
    g_autofree char *message = message_of(module);
    g_autofree char *text = as_plain_text(message);
    g_autofree char *uri = g_path_is_absolute(path) ? g_filename_to_uri(path, NULL, NULL)
                                                    : g_uri_escape_string(path, "/", false);
    double risk = rf_number_at(module, "risk");
    return json_pack("{ss ss s{ss} s[{s{s{ss} s{sI}}}] s{ss} s{sO sO} sf}", "ruleId",
                     "risky-module", "level", is_proven && risk >= 0.5 ? "warning" : "note",
                     "message", "text", text, "locations", "physicalLocation", "artifactLocation",
                     "uri", uri, "region", "startLine", line_of(module), "partialFingerprints",
                     "moduleId/v1", rf_string_at(module, "id"), "properties", "risk",
                     json_object_get(module, "risk"), "size", json_object_get(module, "size"),
                     "rank", isnan(risk) ? -1 : 100 * risk);
}

json_t *rf_sarif_document(const json_t *next_reply) {
    const json_t *modules = json_object_get(next_reply, "modules");
    const char *mode = rf_string_at(next_reply, "mode");
    json_t *results = json_array();
    for (size_t i = 0; i < json_array_size(modules); i++)
        json_array_append_new(
            results, sarif_result(json_array_get(modules, i), g_str_equal(mode, "management")));
    json_t *rule = json_pack("{ss s{ss}}", "id", "risky-module", "shortDescription", "text",
                             "A module that is worth reading next");
    return json_pack("{ss ss s[{s{s{ss ss s[o]}} so s{ss}}]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     "tool", "driver", "name", "riffle", "version", RF_VERSION, "rules", rule,
                     "results", results, "properties", "mode", mode);
}
