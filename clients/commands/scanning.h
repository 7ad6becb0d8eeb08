/* What the commands that scan share: their options, the way to a scan, and telling of it. */
#pragma once

#include "clients/cli/command.h"
#include "clients/scan/review/range.h"
#include "clients/scan/stream/scan.h"

typedef struct {
    char *per, *fixes, *cosmetic, *fixes_from, *period, *tests, *prior;
    char **include, **exclude;
    gboolean forget;
} rf_scanning_options;

// clang-format off
#define RF_SCANNING_OPTIONS(given)                                                                 \
    {"per", 0, 0, G_OPTION_ARG_FILENAME, &(given).per,                                             \
     "What is ranked: function (the default) or file", "UNIT"},                                    \
    {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(given).exclude,                               \
     "Leave out these files or folders; may be repeated", "GLOB"},                                 \
    {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(given).include,                               \
     "Take these as your own code; may be repeated", "GLOB"},                                      \
    {"tests", 0, 0, G_OPTION_ARG_FILENAME, &(given).tests,                                         \
     "Whether tests and examples are ranked too (no)", "yes|no"},                                  \
    {"fixes", 0, 0, G_OPTION_ARG_FILENAME, &(given).fixes,                                         \
     "The pattern that finds fixes in commit messages", "REGEX"},                                  \
    {"cosmetic", 0, 0, G_OPTION_ARG_FILENAME, &(given).cosmetic,                                   \
     "The pattern of fixes that do not count", "REGEX"},                                           \
    {"fixes-from", 0, 0, G_OPTION_ARG_FILENAME, &(given).fixes_from,                               \
     "The fixes: commits, issue keys, or an export from Jira or gh", "FILE"},                      \
    {"period", 0, 0, G_OPTION_ARG_FILENAME, &(given).period,                                       \
     "How long fixes are awaited: 1m, 2m, 3m, 4m, 6m, 1y or auto", "SPAN"},                        \
    {"prior", 0, 0, G_OPTION_ARG_FILENAME, &(given).prior,                                         \
     "Start from this model, not from the one that ships", "MODEL"},                               \
    {"forget", 0, 0, G_OPTION_ARG_NONE, &(given).forget,                                           \
     "Drop the options that the project remembers", NULL}
// clang-format on

typedef struct {
    rf_repository *repository;
    json_t *given;      /* the options of the command line */
    json_t *in_file;    /* those of the repository's file */
    json_t *remembered; /* those that the project is to remember */
    bool forgets;
    const rf_range *at; /* if it is set, its tip is read, and no cache is written */
    GBytes *prior;      /* or NULL */
    char *cache_directory;
    rf_scan *scan;
} rf_scanning;

void rf_scanning_clear(rf_scanning *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_scanning, rf_scanning_clear)

/* Opens the repository that `path` lies in, and checks all that can be checked with no project. */
bool rf_scanning_open(rf_scanning *self, const char *path, const rf_scanning_options *given,
                      GError **error);

/* Settles the options, and starts the scan as rf_scan_new does. `schema` is the project's, or NULL.
 * It uses the project's caches, and starts them only if the address `creates`. */
bool rf_scanning_start(rf_scanning *self, const rf_address *address, const json_t *schema,
                       unsigned months, GError **error);

/* The schema of the project at that address; NULL if there is none to be had. */
json_t *rf_schema_if_any(const rf_address *address);

/* Prints a scan's summary to stderr. */
void rf_tell_scan_summary(const json_t *summary);
