#include "clients/formats/writing/sarif.h"

#include <stdbool.h>

#include "clients/formats/writing/location.h"

enum { FINGERPRINT_DIGITS = 16 };

/* The rule's id is also the category, so that uploading one kind of log closes no alerts of
 * another. */
json_t *rf_sarif_log_new(const rf_sarif_rule *rule, json_t *properties) {
    json_t *descriptor =
        json_pack("{ss s{ss} s{ss} s{ss} s{s[s]}}", "id", rule->id, "shortDescription", "text",
                  rule->summary, "fullDescription", "text", rule->description, "help", "text",
                  rule->help, "properties", "tags", "reliability");
    json_t *driver = json_pack("{ss ss ss s[o]}", "name", "riffle", "version", RF_VERSION,
                               "semanticVersion", RF_VERSION, "rules", descriptor);
    json_t *run = json_pack("{s{so} s{ss++} s[] so}", "tool", "driver", driver, "automationDetails",
                            "id", "riffle/", rule->id, "/", "results", "properties", properties);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                     "version", "2.1.0", "runs", run);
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

/* The last line's length is not known, so the region ends with its first character. */
static json_t *location_of(const json_t *module) {
    const char *path = rf_location_path(module);
    g_autofree char *uri = g_path_is_absolute(path) ? g_filename_to_uri(path, NULL, NULL)
                                                    : g_uri_escape_string(path, "/", false);
    long long first = rf_location_first_line(module);
    return json_pack("{s{s{ss} s{sI si sI si}}}", "physicalLocation", "artifactLocation", "uri",
                     uri, "region", "startLine", first, "startColumn", 1, "endLine",
                     MAX(rf_integer_at(module, "end_line"), first), "endColumn", 2);
}

/* The fingerprint stands for the id, so an alert follows its module when lines move or change. */
void rf_sarif_log_add(json_t *log, const json_t *module, const char *level, const char *message) {
    json_t *run = json_array_get(rf_field_at(log, "runs"), 0);
    const json_t *driver = rf_field_at(rf_field_at(run, "tool"), "driver");
    const char *rule = rf_string_at(json_array_get(rf_field_at(driver, "rules"), 0), "id");
    const char *id = rf_string_at(module, "id");
    g_autofree char *text = as_plain_text(message);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, id, -1);
    double risk = rf_optional_number(module, "risk");
    json_array_append_new(
        rf_field_at(run, "results"),
        json_pack("{ss si ss s{ss} s[o] s{ss#+ ss} s{sO* sO*} sf}", "ruleId", rule, "ruleIndex", 0,
                  "level", level, "message", "text", text, "locations", location_of(module),
                  "partialFingerprints", "primaryLocationLineHash", hash, FINGERPRINT_DIGITS, ":1",
                  "moduleId/v1", id, "properties", "risk", rf_optional_field(module, "risk"),
                  "size", rf_optional_field(module, "size"), "rank",
                  isnan(risk) ? -1 : 100 * risk));
}
