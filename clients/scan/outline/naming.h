/* Names a function by the nodes that lead to it from the root of its syntax tree. */
#pragma once

#include "clients/scan/outline/languages.h"

enum { RF_MOST_NAME_BYTES = 400 };

typedef struct {
    TSNode node;
    rf_node_role role;
} rf_ancestor;

/* The last of the nodes is the function. */
typedef struct {
    const rf_language *language;
    const char *source;
    const rf_ancestor *nodes;
    size_t count;
} rf_ancestry;

/* Whether a node that the grammar takes for a function's definition is one, and has a body. */
bool rf_ancestry_is_definition(const rf_ancestry *self);

/* Whether a lambda has a name, or is the very value that is given one. */
bool rf_ancestry_is_named(const rf_ancestry *self);

/* "Parser.read", from the nodes from `first` on; "" if they give none. The full name adds what may
 * tell it from others of that name: namespaces, traits and the types of parameters. The caller
 * frees the result, which is of a bounded length, and may not be UTF-8. */
char *rf_ancestry_name(const rf_ancestry *self, size_t first, bool full);
