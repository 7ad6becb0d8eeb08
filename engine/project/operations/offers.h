/* Labels that come from a feed, whether its own or people's. None overrides a person here. */
#pragma once

#include "engine/project/operations/put_state.h"

/* Records those that say something new, and their notes, which may be NULL. Each is for another
 * version. It overwrites `labels`. */
void rf_offer_labels(rf_ledger *ledger, rf_label *labels, const rf_text *notes, size_t count,
                     rf_put_counts *counts);
