/* Tells comments, literals and keywords apart, well enough for reading most languages. */
#pragma once

#include "proto/document.h"

typedef enum {
    RF_SPAN_PLAIN,
    RF_SPAN_COMMENT,
    RF_SPAN_LITERAL,
    RF_SPAN_KEYWORD,
} rf_span_kind;

/* For UTF-8 text whose every line ends with a line feed, an array of lines. A line is an array of
 * spans, and a span is [kind, harmless text]. */
json_t *rf_highlight(const char *text);
