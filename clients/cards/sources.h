/* Finds a module's source: in git as it was measured if the project is scanned, else in its file.
 */
#pragma once

#include "clients/connection/connection.h"

typedef struct rf_sources rf_sources;

/* Borrows both. `nearby` is a second folder in which to look for files, or NULL. */
rf_sources *rf_sources_new(const rf_address *address, const char *nearby);
void rf_sources_free(rf_sources *self);

/* Adds to a `module` reply that has the project's `settings` whichever of these it can:
 * - `source`, as from rf_excerpt, and in it for a scan `changed`: {line: when it lately changed};
 * - `source_note`, a sentence, unless that is the measured version;
 * - `fixes`, as from rf_story_of;
 * - `file`, the real path to edit, which lies inside the repository or `nearby`. */
void rf_sources_add(rf_sources *self, json_t *card);
