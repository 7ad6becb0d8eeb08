/* What goes wrong with feeds: refused puts, gaps in published ones, and extractors that fall
 * silent. docs/monitoring.md says how an admin sees each. */
#pragma once

#include "engine/project/operations/turn.h"

/* Counts a refusal against the feed, and publishes it unless that feed has had too many lately.
 * `feed` is NULL if the message named none. */
void rf_note_refusal(rf_turn *turn, const char *feed, const json_t *refusal);

/* The feed that the request names, as it stands; all zeros if there is none. */
rf_feed rf_turn_feed(const rf_turn *turn);

/* Publishes a gap, if the request has made one in its feed. */
void rf_note_gap(rf_turn *turn, const rf_feed *before);

/* Whether some module has waited for an extractor for longer than the settings allow. */
bool rf_wait_is_overdue(const rf_ledger *ledger, int64_t now_ms);

/* Completes those modules with missing cells. */
void rf_end_overdue_waits(rf_turn *turn);

/* The `feeds` of a status. A feed's `age` changes by itself, so it is given only on request. */
json_t *rf_describe_feeds(const rf_ledger *ledger, bool with_ages);
