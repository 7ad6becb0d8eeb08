/* How the model's risks, and size alone, order the pairs of one row in the target class and one
 * outside it. Only rows of the same group are paired, and the sums over groups are pooled. */
#pragma once

#include <stdbool.h>

#include "engine/learning/numeric/interval.h"

typedef struct {
    double risk;
    double size; /* NAN if unknown */
    double weight;
    double in_class; /* 0 or 1 */
} rf_ranked_row;

/* Sums over groups; all zero for none. An array has the rows outside the class first. */
typedef struct {
    double rows[2], sized_rows;
    double weight;             /* a group's is n₀·n₁ / (n₀ + n₁) */
    double risk_auc, size_auc; /* each group's, times its weight */
    double spread[2];          /* each group's weight², over its rows */
    double gains[2], squared_gains[2];
} rf_pairs;

/* A group that lacks one of the sides has no pairs. */
rf_pairs rf_pairs_of(const rf_ranked_row *rows, size_t count);
void rf_pairs_add(rf_pairs *self, const rf_pairs *other);

/* With 95% intervals. Those of size are NAN if no row had one. */
typedef struct {
    rf_estimate auc, size_auc, gain;
} rf_pair_figures;

/* It takes two rows of each side. */
rf_pair_figures rf_pairs_figures(const rf_pairs *self);
