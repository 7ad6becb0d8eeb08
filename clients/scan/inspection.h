/* A repository as seen from one commit: its files, and lessons from the history before it.
 *
 * A lesson is the files of an earlier commit, measured as they stood, and labelled by the fixes of
 * the period that followed. Lessons follow each other, and the last one ends by the present. */
#pragma once

#include "clients/scan/file_table.h"
#include "clients/scan/period.h"

typedef struct {
    const char *parser; /* or NULL for the best */
    rf_period period;
    char **include, **exclude;
    const char *cache_directory; /* or NULL */
    rf_progress_function *progress;
    size_t present; /* the reach from which the repository is seen */
    size_t
        later_reach; /* up to which `fixed_later` of the present files looks; nothing else does */
    bool keeps_lessons; /* those of the last inspection, until a quarter of a period has passed */
} rf_inspection_options;

typedef struct {
    const rf_code_parser *parser;
    rf_file_table *files;
    GPtrArray *lessons; /* of rf_file_table, oldest first; each has both labels */
    size_t periods;     /* that the history held, be they lessons or not */
    size_t measured;    /* contents that were not in the cache */
} rf_inspection;

rf_inspection *rf_inspection_new(const rf_repository *repository, const rf_git_history *history,
                                 const rf_inspection_options *options, GError **error);
void rf_inspection_free(rf_inspection *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_inspection, rf_inspection_free)
