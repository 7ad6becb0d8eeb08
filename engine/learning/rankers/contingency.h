/* The rows that measures are ranked on, and tables that count any two of their columns together.
 *
 * A numeric column is cut by `entropy-distinct` when it is first counted. */
#pragma once

#include "engine/learning/table/block.h"

typedef struct rf_levels rf_levels;

/* Read the first three fields freely. For one thread at a time. */
typedef struct {
    const rf_schema *schema;
    rf_examples rows;
    uint64_t seed;
    rf_levels *levels; /* of each column, and then of the goal */
} rf_contingency;

/* Borrows the schema and the rows' arrays. */
rf_contingency *rf_contingency_new(const rf_schema *schema, const rf_examples *rows, uint64_t seed);
void rf_contingency_free(rf_contingency *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_contingency, rf_contingency_free)

/* Stands for the goal in place of a column's number. */
#define RF_GOAL_COLUMN RF_NONE

/* What the table of two columns says of their dependence. Entropies are in bits. */
typedef struct {
    double first_entropy, second_entropy;
    double information; /* that they share */
    double chi_squared;
} rf_dependence;

/* The weight of a row with a missing cell is spread over the values that others have. */
rf_dependence rf_contingency_dependence(rf_contingency *self, uint32_t first, uint32_t second);
