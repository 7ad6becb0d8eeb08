/* Keeps labels with their content, when that comes back or turns up under another id.
 *
 * A label is in one place at a time. It leaves a version only when that is no longer current, and
 * only for a module to which the content is new. So it never spreads to an equal one beside it. */
#pragma once

#include "engine/project/operations/put_state.h"

/* For when this request has fed these modules, or with NULL any. A module that has its earlier
 * content gets its label back, and one that has just got another's content gets that label. */
void rf_follow_arrivals(rf_ledger *ledger, const uint32_t *modules, size_t count,
                        rf_put_counts *counts);

/* For when these modules have just been removed. A label goes to a module that got its content
 * after the label was given, as a rename may be sent as a put and then a `remove`. Returns how many
 * went. */
size_t rf_follow_removals(rf_ledger *ledger, const uint32_t *modules, size_t count);

/* Brings the labels of this version to the module's current one, if that has the same content and
 * no label. Says whether it did. */
bool rf_follow_own_content(rf_ledger *ledger, uint32_t version);
