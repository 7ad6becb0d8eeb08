/* What `scan` and `backtest` share: their options, the way to an inspection, and telling of it. */
#pragma once

#include "clients/cli/command.h"
#include "clients/scan/inspection.h"

typedef struct {
    char *fixes, *cosmetic, *period, *parser, *count;
    char **include, **exclude;
} rf_scanning_options;

#define RF_SCANNING_OPTIONS(given)                                       \
    {"fixes",                                                            \
     0,                                                                  \
     0,                                                                  \
     G_OPTION_ARG_FILENAME,                                              \
     &(given).fixes,                                                     \
     "The pattern that finds fixes in commit messages",                  \
     "REGEX"},                                                           \
        {"cosmetic",                                                     \
         0,                                                              \
         0,                                                              \
         G_OPTION_ARG_FILENAME,                                          \
         &(given).cosmetic,                                              \
         "The pattern of fixes that do not count",                       \
         "REGEX"},                                                       \
        {"period",                                                       \
         0,                                                              \
         0,                                                              \
         G_OPTION_ARG_FILENAME,                                          \
         &(given).period,                                                \
         "How long fixes are awaited: 90d, 6m, 1y, or 500c for commits", \
         "SPAN"},                                                        \
        {"parser",                                                       \
         0,                                                              \
         0,                                                              \
         G_OPTION_ARG_FILENAME,                                          \
         &(given).parser,                                                \
         "lizard, pmccabe, cloc or none (the best installed)",           \
         "NAME"},                                                        \
        {"exclude",                                                      \
         0,                                                              \
         0,                                                              \
         G_OPTION_ARG_FILENAME_ARRAY,                                    \
         &(given).exclude,                                               \
         "Leave out these files or folders; may be repeated",            \
         "GLOB"},                                                        \
    {                                                                    \
        "include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(given).include,  \
            "Take these as your own code; may be repeated", "GLOB"       \
    }

typedef struct {
    rf_fix_patterns *patterns;
    rf_repository *repository;
    size_t count;                  /* from -n; 0 if it was not given */
    rf_inspection_options options; /* the command sets the reaches */
    char *cache_directory;
    rf_git_history *history;
    rf_inspection *inspection;
    json_t *summary;
} rf_scanning;

void rf_scanning_clear(rf_scanning *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_scanning, rf_scanning_clear)

/* Checks all that can be checked at once, and opens the repository. */
bool rf_scanning_open(rf_scanning *self, const rf_call *call, const rf_scanning_options *given,
                      GError **error);

/* Uses the caches of that project. It starts them only if the address `creates`. */
bool rf_scanning_read_history(rf_scanning *self, const rf_address *address, GError **error);

/* Makes the inspection and its summary, and prints that to stderr. */
bool rf_scanning_inspect(rf_scanning *self, GError **error);
