/* Users' text inside Markdown. */
#pragma once

#include <glib.h>

/* Appends the text as a code span on one line: the one form in which a forge makes nothing of
 * links, tags, mentions and references to issues. */
void rf_markdown_append_text(GString *out, const char *text);
