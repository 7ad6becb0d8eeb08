/* SARIF 2.1.0 logs, with all that GitHub's code scanning asks for. */
#pragma once

#include "proto/document.h"

/* The one kind of result that a log holds. */
typedef struct {
    const char *id;      /* "risky-module" */
    const char *summary; /* a title */
    const char *description, *help;
} rf_sarif_rule;

/* A log with no results yet. It takes `properties`, a map about the whole run. */
json_t *rf_sarif_log_new(const rf_sarif_rule *rule, json_t *properties);

/* Adds a result for an entry of a reply that has a module's `id`, and may have its `path`, `line`,
 * `end_line`, `risk` and `size`. `level` is "note", "warning" or "error". The message is plain
 * text. */
void rf_sarif_log_add(json_t *log, const json_t *module, const char *level, const char *message);
