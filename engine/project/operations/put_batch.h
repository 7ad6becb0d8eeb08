/* Checks and applies the rows of one put, which a `put` or a `replace` brings. */
#pragma once

#include "engine/project/operations/put_state.h"

/* Checks the batch, which it borrows, and records nothing. */
rf_put *rf_put_new(rf_ledger *ledger, const rf_batch *batch, rf_put_terms terms,
                   rf_put_counts *counts, GError **error);
void rf_put_free(rf_put *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_put, rf_put_free)

/* With `more_follow`, a put without labels leaves it to the caller to have labels follow their
 * content, and to sample and teach, once all rows are there. */
void rf_put_apply(rf_put *self, bool more_follow);

rf_put_counts rf_put_counts_start(void);
void rf_put_counts_clear(rf_put_counts *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_put_counts, rf_put_counts_clear)

/* The fields of the reply. */
json_t *rf_put_counts_document(const rf_put_counts *self, const rf_ledger *ledger);
