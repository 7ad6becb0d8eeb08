/* The source and the past of a scanned project's modules, for showing to a person. */
#pragma once

#include "clients/scan/stream/scan.h"

typedef struct rf_stories rf_stories;

/* Reads the commit that the project last scanned, given the project's `settings`. It takes a
 * moment, so keep it for as long as `settings.scan` stays the same. */
rf_stories *rf_stories_new(const rf_address *address, const json_t *settings, GError **error);
void rf_stories_free(rf_stories *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_stories, rf_stories_free)

/* NULL if that commit has no such module. Times are in milliseconds.
 *   path, line, end_line, digest   as they were put
 *   source    the whole file as it was measured, as UTF-8
 *   own       [[first, last]]: the runs of lines that are the module's
 *   changed   [{line, time}]: those of them that were written in the 90 days before the commit
 *   fixes     [{commit, subject, time}], newest first */
json_t *rf_story_of(rf_stories *self, const char *id);

/* Those `fixes`, of a module's touches from the scan's replay. */
json_t *rf_fixes_document(const rf_scan *scan, rf_touches touches);
