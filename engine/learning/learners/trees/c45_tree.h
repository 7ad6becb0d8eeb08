/* The tree of `c45`, and the steps that grow, prune and print it. */
#pragma once

#include "engine/learning/learners/trees/question.h"

/* A row whose cell is missing goes down every branch, in pieces. Pieces below this fraction go no
 * further, or their number could double at every level. */
#define RF_C45_LEAST_PIECE 0.01

/* It bounds the stack, and the time that a tree which sheds a few rows at each level can take. */
enum { RF_C45_DEEPEST_LEVEL = 200 };

typedef struct rf_c45_node rf_c45_node;

struct rf_c45_node {
    double *tally; /* the weight of each class */
    double weight;
    double errors; /* of the subtree: on the training set while it grows, and then as estimated */

    /* The way here from the parent: a reply to its question, or for a discrete column one value. */
    double value;
    double share; /* of the parent's rows that have a cell to go by */

    rf_question question;
    size_t branch_count;   /* 0 in a leaf */
    rf_c45_node *branches; /* yes and no, or by rising value */
};

void rf_c45_grow(rf_c45_node *root, const rf_training_set *set);
void rf_c45_prune(rf_c45_node *root, const rf_training_set *set);

/* Frees all that is below the node, which becomes a leaf. */
void rf_c45_cut_back(rf_c45_node *self);

/* The branch for a cell, or `branch_count` if it is missing or no branch has its value. */
static inline size_t rf_c45_branch_for(const rf_c45_node *self, double cell) {
    if (!self->question.discrete)
        return rf_question_ask(&self->question, cell);
    size_t first = 0;
    for (size_t count = self->branch_count; count > 1; count -= count / 2)
        first += self->branches[first + count / 2].value <= cell ? count / 2 : 0;
    return self->branches[first].value == cell ? first : self->branch_count;
}

/* The branch that most weight takes. */
size_t rf_c45_largest_branch(const rf_c45_node *self);

void rf_c45_describe(const rf_c45_node *root, const rf_legend *legend, GString *words);
void rf_c45_draw(const rf_c45_node *root, const rf_legend *legend, GString *dot);

/* `thaw` fills a node of zeros, which stands at that level of the tree. */
void rf_c45_freeze(const rf_c45_node *self, const rf_legend *legend, rf_writer *out);
void rf_c45_thaw(rf_c45_node *self, size_t level, const rf_legend *legend, rf_reader *in);
