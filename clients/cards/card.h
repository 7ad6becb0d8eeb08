/* All that a labeler is shown of one module, in a terminal or on the page. */
#pragma once

#include "clients/cards/sources.h"
#include "clients/cli/command.h"

/* Where a project's cards come from. */
typedef struct {
    rf_connection *connection;
    char *options; /* those of the call that name its project, each after a space */
    rf_sources *sources;
} rf_cards;

/* Borrows both, and connects to the call's project. `nearby` is as for rf_sources_new. */
rf_cards *rf_cards_new(const rf_call *call, const char *nearby, GError **error);
void rf_cards_free(rf_cards *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_cards, rf_cards_free)

/* Sends a request, which it takes, as rf_connection_call does. */
json_t *rf_cards_call(rf_cards *self, json_t *request, GError **error);

/* The `module` reply for the `id` and `version` of `query`, with its `measures` in order of note,
 * the fields of rf_wording, the project's `settings`, and:
 * - `own`: the label of `labeler` that holds on that version, if there is one;
 * - `news`: in words, what else that labeler should know before answering, or "". */
json_t *rf_card_facts(rf_cards *self, const json_t *query, const char *labeler, GError **error);

/* The same, with what rf_sources_add adds. */
json_t *rf_card(rf_cards *self, const json_t *query, const char *labeler, GError **error);
