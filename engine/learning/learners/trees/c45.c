/* `c45`: Quinlan's decision tree. */
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/trees/c45_tree.h"

/* Laplace's correction, spread over the classes. It ranks a large pure leaf above a small one. */
static const double PRIOR_ROWS = 2;

typedef struct {
    rf_c45_node root;
    size_t class_count;
} tree;

static void *fit(const rf_training_set *set) {
    tree *self = g_new(tree, 1);
    self->class_count = set->class_count;
    rf_c45_grow(&self->root, set);
    rf_c45_prune(&self->root, set);
    return self;
}

static void release(void *model) {
    tree *self = model;
    rf_c45_cut_back(&self->root);
    g_free(self->root.tally);
    g_free(self);
}

static void descend(const tree *self, const rf_c45_node *node, const rf_block *row, double fraction,
                    double *scores) {
    while (node->branch_count && fraction >= RF_C45_LEAST_PIECE) {
        size_t branch = rf_c45_branch_for(node, *rf_block_column(row, node->question.column));
        if (branch < node->branch_count) {
            node = &node->branches[branch];
            continue;
        }
        if (node->branch_count * RF_C45_LEAST_PIECE > 1)
            break;
        for (size_t b = 0; b < node->branch_count; b++)
            descend(self, &node->branches[b], row, fraction * node->branches[b].share, scores);
        return;
    }
    for (size_t k = 0; k < self->class_count; k++)
        scores[k] += fraction * (node->tally[k] + PRIOR_ROWS / self->class_count) /
                     (node->weight + PRIOR_ROWS);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const tree *self = model;
    for (size_t r = 0; r < block->rows; r++) {
        rf_block row = rf_block_slice(block, r, 1);
        descend(self, &self->root, &row, 1, scores + r * self->class_count);
    }
}

static void describe(const void *model, const rf_legend *legend, GString *words) {
    rf_c45_describe(&((const tree *)model)->root, legend, words);
}

static void draw(const void *model, const rf_legend *legend, GString *dot) {
    rf_c45_draw(&((const tree *)model)->root, legend, dot);
}

static void freeze(const void *model, const rf_legend *legend, rf_writer *out) {
    rf_c45_freeze(&((const tree *)model)->root, legend, out);
}

static void *thaw(const rf_legend *legend, G_GNUC_UNUSED const rf_learner_options *options,
                  rf_reader *in) {
    tree *self = g_new0(tree, 1);
    self->class_count = legend->class_count;
    rf_c45_thaw(&self->root, 0, legend, in);
    return self;
}

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    static const rf_method method = {fit,  release, score, false, describe,
                                     draw, freeze,  thaw,  NULL};
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_c45_kind = {
    .name = "c45",
    .summary = "a decision tree, grown by gain ratio and pruned",
    .create = create,
    RF_FITTED_CALLS,
    .draw = rf_fitted_draw,
};
