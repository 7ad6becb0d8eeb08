#include "clients/formats/writing/csv_writer.h"

#include <math.h>

#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"

/* Every cell is followed by a comma, and the end of the row takes the place of the last. */
static void add_cell(GString *out, const char *text, bool guarded) {
    size_t length = strlen(text);
    bool quoted = strpbrk(text, ",;|\"\t\r\n") || *text == '#' ||
                  rf_trimmed(rf_text_of(text)).length != length;
    if (quoted)
        g_string_append_c(out, '"');
    if (guarded)
        g_string_append_c(out, '\'');
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, text[i]);
    }
    g_string_append(out, quoted ? "\"," : ",");
}

void rf_csv_add_text(GString *out, const char *text) {
    rf_text cell = rf_text_of(text ? text : "");
    add_cell(out, cell.bytes, rf_is_formula(cell) || rf_unguarded(cell).length < cell.length);
}

void rf_csv_add_exact_text(GString *out, const char *text) {
    add_cell(out, text ? text : "", text && rf_needs_guard(rf_text_of(text)));
}

void rf_csv_add_number(GString *out, double value) {
    if (isfinite(value))
        rf_append_number(out, value);
    g_string_append_c(out, ',');
}

void rf_csv_end_row(GString *out) {
    g_assert(out->len && out->str[out->len - 1] == ',');
    out->str[out->len - 1] = '\n';
}
