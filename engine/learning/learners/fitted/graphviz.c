#include "engine/learning/learners/fitted/graphviz.h"

static void finish_with_label(GString *dot, const char *label) {
    g_string_append(dot, "label=\"");
    for (const char *at = label; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(dot, '\\');
        g_string_append_c(dot, g_ascii_iscntrl(*at) ? ' ' : *at);
        /* Graphviz reads entities even in a plain label. */
        if (*at == '&')
            g_string_append(dot, "amp;");
    }
    g_string_append(dot, "\"];\n");
}

void rf_graphviz_node(GString *dot, size_t node, const char *shape, const char *label) {
    g_string_append_printf(dot, "  n%zu [shape=%s, ", node, shape);
    finish_with_label(dot, label);
}

void rf_graphviz_edge(GString *dot, size_t from, size_t to, const char *label) {
    g_string_append_printf(dot, "  n%zu -> n%zu [", from, to);
    finish_with_label(dot, label);
}
