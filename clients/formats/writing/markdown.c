#include "clients/formats/writing/markdown.h"

void rf_markdown_append_text(GString *out, const char *text) {
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(text), "\t\n\v\f\r", ' '));
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(line, fence->str))
        g_string_append_c(fence, '`');
    const char *padding = fence->len > 1 || !*line ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence->str, padding, line, padding, fence->str);
}
