/* How well an order of modules pays, given which of them are hits (1) and which are not (0).
 * Modules are read from the highest merit down. No merit may be NAN. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Exact, with ties as halves; NAN unless there are both hits and others. */
double rf_exact_auc(const double *merits, const double *hits, size_t count);

/* The sum of `gains` over the modules read until the budget is spent. A module costs 1 if `costs`
 * is NULL. Modules that tie count in proportion, as if they were read in random order. */
double rf_gained_within(const double *merits, const double *gains, const double *costs,
                        size_t count, double budget);

/* Replaces each NAN with the median of the other values. False, changing nothing, if there is none.
 */
bool rf_fill_with_median(double *values, size_t count);
