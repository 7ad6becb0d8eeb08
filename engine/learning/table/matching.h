/* Shows the rows of one schema as those of another, by the names of columns, values and classes. */
#pragma once

#include "engine/learning/table/frame.h"

typedef struct rf_matching rf_matching;

/* Borrows both. `from` may go on gaining values and classes. */
rf_matching *rf_matching_new(const rf_schema *from, const rf_schema *to);
void rf_matching_free(rf_matching *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_matching, rf_matching_free)

/* The column of `from` that stands for one of `to`, or RF_NONE. It has the same type, and the same
 * name, if need be in another letter case. */
uint32_t rf_matching_column(const rf_matching *self, size_t column);

/* The class of `to` for one of `from`, or RF_NO_CLASS. Where each has two classes and they share no
 * name, as "Y" and "bad" do not, the target stands for the target. */
rf_class rf_matching_class(const rf_matching *self, rf_class class);

/* The rows under `to`, valid until the next call. What has no match is missing. */
rf_block rf_matching_apply(rf_matching *self, const rf_block *block);
