/* Says what has happened to a module, in words that `git log -L` can confirm. */
#pragma once

#include "clients/scan/outline/measures.h"

/* Lines that were written within so many days count as new. */
enum { RF_LATELY_DAYS = 90 };

/* Such as "fixed 3 times since March 2024; 40% of it written since June 2024", which the caller
 * frees. */
char *rf_reason_of(const rf_file_past *past, size_t module);

/* The time of its last fix in seconds, or 0. */
int64_t rf_last_fix_time(rf_touches touches);
