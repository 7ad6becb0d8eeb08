/* Fetches a project's rows for the workbench. */
#pragma once

#include "clients/workbench/table.h"

/* Fills a table with the labelled versions, or if it has alternatives with the current modules.
 * It heeds --weight, --ignore and --size, and refuses the options that only a file can take. */
bool rf_read_project_rows(rf_study_table *table, const rf_call *call, bool keeps_ids,
                          GError **error);
