/* The search for a Bayesian network's arcs: Cooper and Herskovits's K2 (1992), scored by minimum
 * description length. The class is a parent of every variable. */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"

enum { RF_MOST_PARENTS = 2 }; /* besides the class */

typedef struct {
    size_t state_count; /* one with fewer than two takes no part */
    uint32_t *states;   /* of each row at hand; `state_count` where it is not known */
    size_t parent_count;
    uint32_t parents[RF_MOST_PARENTS];
} rf_variable;

/* Gives parents to the variables, of which there is one for each of the training set's columns. */
void rf_find_parents(rf_variable *variables, const rf_training_set *set);

/* A context is a state of each of a variable's parents, where "not known" is a state too. */
size_t rf_context_count(const rf_variable *variables, const rf_variable *child);

/* The number of each row's context. The last parent varies fastest. */
void rf_find_contexts(const rf_variable *variables, const rf_variable *child, size_t rows,
                      uint32_t *contexts);

/* The weight of the training set's rows by context, then state, then class. The state "not known"
 * has its place after the others. The caller frees the table. */
double *rf_count_family(const rf_variable *variables, const rf_variable *child,
                        const rf_training_set *set);
