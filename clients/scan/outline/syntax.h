/* What a grammar finds in a source file: its functions, its tests, and counts for each line. */
#pragma once

#include "clients/scan/outline/outline.h"

/* A function, or else a test, which has no name. Lines count from 0, and `last` is included. */
typedef struct {
    uint32_t first, last;
    char *name; /* UTF-8, and unique in the file */
} rf_definition;

typedef struct {
    uint16_t counts[RF_CODE_COUNT_KINDS];
} rf_line_counts;

typedef struct {
    rf_parse_result result;
    GArray *definitions; /* of rf_definition, each before those inside it */
    rf_line_counts *lines;
} rf_syntax;

/* With no grammar, or after a parse that took too long, it has no definitions and no counts. */
rf_syntax *rf_syntax_new(rf_parser *parser, const char *extension, rf_text content, size_t lines);
void rf_syntax_free(rf_syntax *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_syntax, rf_syntax_free)
