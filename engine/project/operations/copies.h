/* Notices a table that is fed again under other ids, as after a folder was renamed. A model does
 * well on rows that it has already learned, even if their labels are noise. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* If these labels' rows have the cells of earlier examples far more often than new rows would, it
 * flags those that do as RF_LABEL_COPY. */
void rf_flag_copies(const rf_ledger *ledger, rf_label *labels, size_t count);
