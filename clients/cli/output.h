/* Printing for people and for programs. Users' text never reaches a terminal as control codes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "proto/document.h"

/* A copy, which the caller frees, with control and direction characters written as escapes. */
char *rf_harmless(const char *text);

/* As printf, to stdout or to stderr. All but the line feeds of the format itself is harmless. */
void rf_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void rf_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints text of several lines, each made harmless and given the prefix. */
void rf_print_lines(FILE *stream, const char *prefix, const char *text);

/* One line on stdout. */
void rf_print_json(const json_t *document);

/* A time in milliseconds since 1970, on the user's clock. The caller frees it. */
char *rf_local_time(int64_t time_ms);

/* Whether the stream is a terminal that wants colour. */
bool rf_colour_wanted(FILE *stream);

/* Shows on stderr, if that is a terminal and the work has proved long, how far it has come.
 * `share` is NAN if unknown. It is cheap to call often. rf_progress_end wipes the line. */
void rf_progress(const char *what, size_t done, double share);
void rf_progress_end(void);
