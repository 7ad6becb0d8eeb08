/* How people and spreadsheets spell a cell: spaces, missing values, numbers and guarded text. */
#pragma once

#include "proto/error.h"
#include "proto/names.h"

/* Without the spaces, breaking or not, at its ends. */
rf_text rf_trimmed(rf_text text);

/* Takes what is before the first separator, or after the last, off the text. */
rf_text rf_take_first(rf_text *text, char separator);
rf_text rf_take_last(rf_text *text, char separator);

bool rf_starts_with(rf_text text, const char *prefix);

/* Whether the texts are equal but for the case of ASCII letters. */
bool rf_same_word(rf_text text, const char *word);

/* Nothing, "?", "NA", "null" and the like. */
bool rf_is_missing_word(rf_text text);

/* Reads a number whose decimal mark is `mark`, a point or a comma. Its thousands may be parted by
 * the other of the two, by spaces or by apostrophes. A per cent sign may follow. An infinite number
 * becomes NAN. */
bool rf_parse_number(rf_text text, char mark, double *value);

/* Whether a spreadsheet would run the text. */
bool rf_is_formula(rf_text text);

/* Whether the text, bare in a CSV cell, would be taken for anything but itself. */
bool rf_needs_guard(rf_text text);

/* Without the apostrophe at its start, if that guards text that needs it. */
rf_text rf_unguarded(rf_text text);

/* Whether the text is UTF-8 with no NUL, and has at most `limit` bytes. */
bool rf_check_text(rf_text text, size_t limit, GError **error);

/* The start of any bytes, as UTF-8 for a message. The caller frees it. */
char *rf_snippet(rf_text text);
