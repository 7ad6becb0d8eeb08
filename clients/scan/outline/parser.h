/* Parses the versions of a file one after another, each for little more than the cost of its
 * differences from the last. */
#pragma once

#include <tree_sitter/api.h>

#include "proto/names.h"

typedef struct rf_parser rf_parser;

rf_parser *rf_parser_new(void);
void rf_parser_free(rf_parser *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_parser, rf_parser_free)

/* The tree lasts until the next call; NULL if parsing takes too long. Where the grammar is in
 * doubt, as in about one C file of 500, it can differ slightly from what a new parser gives. */
const TSTree *rf_parser_parse(rf_parser *self, const TSLanguage *grammar, rf_text source);
