/* Files that nearly always change with those of a change, and are missing from it. */
#pragma once

#include "clients/scan/review/range.h"
#include "clients/scan/stream/scan.h"

/* [{`path`, `with`, `together`, `commits`}], the surest first: of the latest `commits` before the
 * range that changed `with`, `together` also changed `path`. The scan is that of the range's tip.
 */
json_t *rf_missing_companions(const rf_range *range, const rf_scan *scan, const rf_names *changed,
                              GError **error);
