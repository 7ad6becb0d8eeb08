/* One run of `feed`: it checks all of an input, and then brings it into a project. */
#pragma once

#include "clients/cli/command.h"

typedef struct {
    const char *extractor, *role; /* or NULL */
    bool unlabelled, replace, force;
} rf_feed_options;

/* Returns the engine's counts, with: `left_out`, the rows that a scanned project has no module
 * for; `only_labels`; `spread`, whether files' rows went to their functions; and `status`. */
json_t *rf_feed(const rf_call *call, const rf_feed_options *options, GError **error);
