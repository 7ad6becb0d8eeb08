/* Says in words what makes the model give a module its risk. */
#pragma once

#include "engine/learning/selection/pool.h"

typedef struct rf_reasons rf_reasons;

/* Borrows what the pool points to. It reads the pool's sample, sheet and learner, not its rows. */
rf_reasons *rf_reasons_new(const rf_pool *pool);
void rf_reasons_free(rf_reasons *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_reasons, rf_reasons_free)

/* Such as "complexity 41, above 98% of modules", for a row of the sheet. The caller frees it. */
char *rf_reasons_why(rf_reasons *self, uint32_t row);

/* The `measures` array of a `module` reply, for a row of the sheet. */
json_t *rf_reasons_measures(rf_reasons *self, uint32_t row);
