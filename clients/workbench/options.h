/* The options that the workbench's commands share. */
#pragma once

#include "clients/workbench/table.h"
#include "engine/workbench/recipe.h"

typedef struct {
    char *costs;
    double min_weight;
    gboolean cleanses;
    /* Of the commands that train learners. */
    gint64 folds, repeats, window, top;
    char *learners, *discretize, *ranker;
} rf_study_options;

#define RF_STUDY_DEFAULTS(default_folds, default_repeats) \
    { .folds = (default_folds), .repeats = (default_repeats), .top = -1 }

/* Entries for a command's own table, which fill `given`. */
/* clang-format off */
#define RF_ROW_OPTIONS(given)                                                                   \
    {"min-weight", 0, 0, G_OPTION_ARG_DOUBLE, &(given).min_weight,                              \
     "Do not learn from lighter rows", "W"},                                                    \
    {"cleanse", 0, 0, G_OPTION_ARG_NONE, &(given).cleanses,                                     \
     "Do not learn from repeated or contradictory rows", NULL},                                 \
    {"cost", 0, 0, G_OPTION_ARG_FILENAME, &(given).costs,                                       \
     "A column of costs for each alternative; the goal is the cheapest", "A,B"}

#define RF_FOLD_OPTIONS(given, default_learners, default_folds, default_repeats)                \
    {"learners", 0, 0, G_OPTION_ARG_FILENAME, &(given).learners,                                \
     "The learners, or all (" default_learners ")", "A,B"},                                     \
    {"folds", 0, 0, G_OPTION_ARG_INT64, &(given).folds,                                         \
     "Parts of the table, each tested once (" G_STRINGIFY(default_folds) ")", "N"},             \
    {"repeats", 0, 0, G_OPTION_ARG_INT64, &(given).repeats,                                     \
     "Times that the folds are drawn (" G_STRINGIFY(default_repeats) ")", "M"},                 \
    RF_LEARNER_OPTIONS(given)

#define RF_CHOICE_OPTIONS(given)                                                                \
    {"ranker", 0, 0, G_OPTION_ARG_FILENAME, &(given).ranker,                                    \
     "Choose the measures by infogain, chisquared, oner or cfs", "NAME"},                       \
    {"top", 0, 0, G_OPTION_ARG_INT64, &(given).top,                                             \
     "How many of them to keep (with cfs, its subset)", "N"}

#define RF_LEARNER_OPTIONS(given)                                                               \
    {"discretize", 0, 0, G_OPTION_ARG_FILENAME, &(given).discretize,                            \
     "A discretizer to put before the learners", "METHOD"},                                     \
    {"window", 0, 0, G_OPTION_ARG_INT64, &(given).window,                                       \
     "The most rows that knn holds (0, for all)", "N"}
/* clang-format on */

/* Each fold frees what the next will ask for. Handed back to the kernel, it would be faulted in
 * anew. */
void rf_keep_freed_memory(void);

/* It borrows from all that it is given. */
rf_study rf_study_of(const rf_study_options *given, const rf_schema *schema, rf_examples rows,
                     uint64_t seed);

/* Checks the options, reads the call's table, and fills `study`, which borrows from both.
 * The request's costs come from the options. */
rf_study_table *rf_study_open(const rf_call *call, const rf_study_options *given,
                              rf_table_request request, rf_study *study, GError **error);

/* Checks the options for folds, and returns the learners, which the caller frees. */
char **rf_study_learners(const rf_study_options *given, const char *defaults, GError **error);

bool rf_study_choice(const rf_study_options *given, rf_measure_choice *choice, GError **error);

/* The rankers of a list, or for NULL all of them, into room for RF_RANKER_COUNT. Returns how many,
 * and 0 on failure. */
size_t rf_study_rankers(const char *list, const rf_ranker **rankers, GError **error);

#define RF_RANKER_NAMES "infogain,chisquared,oner,cfs"
