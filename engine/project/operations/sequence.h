/* The numbering of a feed's puts, which makes resending safe. */
#pragma once

#include "engine/project/operations/turn.h"

/* Stands for all that a put says, whatever the order of its keys and the form of its numbers.
 * `replacement` may be NULL. */
uint64_t rf_put_digest(const rf_batch *batch, rf_role role, const char *replacement);

/* Fails if the put may not have its number. Otherwise says whether it has been applied before. */
bool rf_check_sequence(rf_turn *turn, uint64_t digest, bool *is_duplicate, GError **error);
