/* A table with its measures in bins, as CSV. */
#pragma once

#include "clients/workbench/table.h"
#include "engine/learning/discretizers/binning.h"

/* The columns are the id, the measures, any costs or weights, and the goal. `binned` holds the
 * table's rows as the binning gives them; `weight` names the weights' column, or is NULL. */
void rf_write_binned_table(const rf_study_table *table, const rf_binning *binning,
                           const rf_block *binned, const char *weight, GString *out);
