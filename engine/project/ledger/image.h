/* The image: one record that stands for all those before it, less what no longer matters. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* How many times more the records cost to keep and to read than an image would. It is 0 while they
 * are too few to matter. */
double rf_ledger_wear(const rf_ledger *self);

/* Makes the record, and changes nothing. Recalling it makes a ledger compact. */
GBytes *rf_ledger_image(const rf_ledger *self, int64_t now_ms);

/* Applies the record's one fact. */
bool rf_apply_image(rf_ledger *self, rf_reader *in);
