/* The options of a scan, as a map from an option's name to its text or its list of texts. They come
 * from the command line, the repository's file of settings and the project, in that order. */
#pragma once

#include "clients/scan/fixes/fix_rule.h"
#include "clients/scan/git/repository.h"
#include "proto/document.h"

#define RF_OPTIONS_FILE ".riffle.conf"

/* Checks a value, and puts it in the map. `name` is that of an option. */
bool rf_options_set(json_t *options, const char *name, const char *value, GError **error);

/* Those that the repository's file sets: the one in the work tree, or else the commit's. */
json_t *rf_options_of_repository(const rf_repository *repository, const char *commit,
                                 GError **error);

/* The option's text, or NULL if it is absent or empty. */
const char *rf_option(const json_t *options, const char *name);

static inline bool rf_option_is(const json_t *options, const char *name, const char *value) {
    return !g_strcmp0(rf_option(options, name), value);
}

/* The months of the `period` option, which divide a year; 0 if it is absent. */
unsigned rf_options_period_months(const json_t *options);

/* A relative `fixes-from` names a file of the commit. */
rf_fix_rule *rf_options_fix_rule(const json_t *options, const rf_repository *repository,
                                 const char *commit, GError **error);
