/* The languages whose functions are found, and what each kind of node in their syntax trees means.
 */
#pragma once

#include <tree_sitter/api.h>

#include "clients/scan/outline/words.h"
#include "proto/names.h"

typedef enum {
    RF_NODE_OTHER,
    /* Those that a language lists. */
    RF_NODE_FUNCTION,
    RF_NODE_LAMBDA,    /* a function that needs no name */
    RF_NODE_SCOPE,     /* a class or the like, whose name is part of its functions' names */
    RF_NODE_NAMESPACE, /* whose name only tells functions of one name apart */
    RF_NODE_BINDING,   /* gives a name to a value */
    RF_NODE_HEADING,   /* holds a function together with the lines that introduce it */
    RF_NODE_ATTRIBUTE, /* may say that the next node is a test */
    RF_NODE_GUARD,     /* may say that what it holds are tests */
    /* Those that all languages share. */
    RF_NODE_WRAPPER, /* stands for the value inside it */
    RF_NODE_COMMENT,
    RF_NODE_LITERAL, /* one token, whatever its parts */
    RF_NODE_CALL,
    RF_NODE_BRANCH,
    RF_NODE_ROLE_COUNT
} rf_node_role;

typedef struct {
    const TSLanguage *grammar;
    const char *separator; /* between the parts of a name */
    const uint8_t *roles;  /* an rf_node_role for each of the grammar's symbols */
    size_t symbol_count;
    GRegex *test_mark; /* matches the start of an attribute or guard of tests; or NULL */
    GRegex *stub_mark; /* matches the start of a heading that only declares types; or NULL */
    GRegex *noise;     /* matches text that misleads the grammar; or NULL */
} rf_language;

/* NULL if there is no grammar for files with that extension. It lasts as long as the process. */
const rf_language *rf_language_of(const char *extension);

static inline rf_node_role rf_language_role(const rf_language *self, TSNode node) {
    TSSymbol symbol = ts_node_symbol(node);
    return symbol < self->symbol_count ? self->roles[symbol] : RF_NODE_OTHER;
}
