#include "clients/cli/output_formats.h"

#include "clients/cli/output.h"

rf_printer *rf_printer_named(const rf_output_format *formats, const char *named, bool json,
                             GError **error) {
    if (!g_strcmp0(named, "json"))
        return rf_print_json;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const rf_output_format *format = formats; format->name; format++) {
        if (!named || g_str_equal(named, format->name))
            return json ? rf_print_json : format->print;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", format->name);
    }
    g_set_error(error, RF_ERROR, RF_ERROR_USAGE, "--format is %s or json, not \"%s\"", known->str,
                named);
    return NULL;
}
