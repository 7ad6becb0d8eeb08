/* The modules that a change touches, and their changed lines. */
#pragma once

#include "clients/scan/review/range.h"
#include "clients/scan/stream/scan.h"

typedef struct {
    size_t row;
    json_t *changed; /* [[first, last]]; a deletion stands at a line beside it */
    char *old_path;  /* as text */
} rf_touched_module;

typedef struct {
    GArray *modules; /* of rf_touched_module, in the table's order */
    rf_names *paths; /* all that the change adds, edits or deletes, code or not */
} rf_touched;

/* The scan and its table are those of the range's tip. A function that only moved within its file,
 * or with its file, is not touched. */
rf_touched *rf_touched_new(const rf_range *range, const rf_scan *scan, const rf_module_table *table,
                           GError **error);
void rf_touched_free(rf_touched *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_touched, rf_touched_free)
