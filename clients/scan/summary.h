/* What a scan read, matched, left out and learned from, as docs/scan.md describes it. */
#pragma once

#include "clients/scan/inspection.h"

json_t *rf_inspection_summary(const rf_inspection *inspection, const rf_repository *repository,
                              const rf_git_history *history, const rf_fix_patterns *patterns);

/* {`commit`, `date`} of the last commit within a reach. */
json_t *rf_point_document(const rf_git_history *history, size_t reach);
