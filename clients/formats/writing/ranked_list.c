#include "clients/formats/writing/ranked_list.h"

#include <stdbool.h>

#include "clients/formats/writing/location.h"
#include "clients/formats/writing/sarif.h"

static const rf_sarif_rule RISKY_MODULE = {
    .id = "risky-module",
    .summary = "A module that is worth reading next",
    .description = "riffle ranks this module among the likeliest to hold a defect. That is a "
                   "forecast from its measures and history, and no defect has been found in it.",
    .help =
        "Read the module; `riffle show ID` gives the reasons for its rank. Then record what you "
        "found with `riffle label ID CLASS`, which takes it off the list.",
};

static char *message_of(const json_t *module) {
    GString *message = g_string_new(NULL);
    const char *id = rf_string_at(module, "id");
    if (!g_str_equal(id, rf_location_path(module)))
        g_string_append_printf(message, "%s: ", id);
    if (!isnan(rf_number_at(module, "risk")))
        g_string_append_printf(message, "risk %.0f%%: ", 100 * rf_number_at(module, "risk"));
    return g_string_free(g_string_append(message, rf_string_at(module, "why")), false);
}

char **rf_location_lines(const json_t *next_reply) {
    const json_t *modules = rf_field_at(next_reply, "modules");
    char **lines = g_new0(char *, json_array_size(modules) + 1);
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        g_autofree char *message = message_of(module);
        lines[i] = rf_location_line(module, message);
    }
    return lines;
}

json_t *rf_sarif_document(const json_t *next_reply) {
    const char *mode = rf_string_at(next_reply, "mode");
    json_t *log = rf_sarif_log_new(&RISKY_MODULE, json_pack("{ss}", "mode", mode));
    size_t i;
    const json_t *module;
    json_array_foreach (rf_field_at(next_reply, "modules"), i, module) {
        g_autofree char *message = message_of(module);
        bool likely = g_str_equal(mode, "management") && rf_number_at(module, "risk") >= 0.5;
        rf_sarif_log_add(log, module, likely ? "warning" : "note", message);
    }
    return log;
}
