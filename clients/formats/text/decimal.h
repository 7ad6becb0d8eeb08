/* Doubles to and from decimal text, exactly and in any locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Whether all of the text is one number, whose decimal mark is `mark`. It may be infinite. */
bool rf_parse_decimal(const char *bytes, size_t length, char mark, double *value);

/* Appends a finite number in the fewest digits that read back the same. */
void rf_append_number(GString *out, double value);

G_END_DECLS
