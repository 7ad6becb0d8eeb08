/* Statements in Graphviz's language. A label may be any text, and stays text. */
#pragma once

#include <glib.h>

void rf_graphviz_node(GString *dot, size_t node, const char *shape, const char *label);
void rf_graphviz_edge(GString *dot, size_t from, size_t to, const char *label);
