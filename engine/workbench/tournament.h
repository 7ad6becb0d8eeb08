/* Compares every two of some samples by the Mann-Whitney test at 95%. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Rising values with no NAN; a borrowed view. */
typedef struct {
    const double *values;
    size_t count;
} rf_sorted_sample;

typedef struct {
    size_t wins, ties, losses;
} rf_standing;

/* 1 if the first is significantly greater, -1 if the second is, and else 0. */
int rf_contest(rf_sorted_sample first, rf_sorted_sample second);

/* Fills in each sample's standing against all the others. */
void rf_tournament(const rf_sorted_sample *samples, size_t count, bool less_is_better,
                   rf_standing *standings);
