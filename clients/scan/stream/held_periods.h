/* Sets a scan's periods against those that a project holds from earlier scans. */
#pragma once

#include "clients/scan/stream/scan.h"

/* The note of a period's forecast, which changes whenever its rows or its outcome would. The caller
 * frees it. */
char *rf_period_note(const rf_scan *scan, const rf_period *period);

/* Those that scans made, of the entries in a reply to `forecasts`. */
json_t *rf_held_periods(const json_t *forecasts);

typedef struct {
    size_t first_to_send; /* of the scan's periods */
    size_t kept;          /* the first so many of the held ones; the rest are to be withdrawn */
} rf_continuation;

/* A scan that sees only a part of the history keeps all that is in its past. */
rf_continuation rf_continuation_of(const rf_scan *scan, const json_t *held, bool sees_part);
