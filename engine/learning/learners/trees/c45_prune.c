/* Quinlan's error-based pruning: from the leaves up, a subtree gives way to a leaf, or to its
 * largest branch, if that is not expected to make more errors. */
#include "engine/learning/learners/trees/c45_tree.h"
#include "engine/learning/numeric/elementary.h"

static const double CONFIDENCE = 0.25;
static const double DEVIATIONS = 0.6744897501960817; /* the normal quantile of 1 − CONFIDENCE */
static const double SIMPLICITY_BONUS = 0.1;

typedef struct {
    uint32_t row;
    float fraction;
} piece;

typedef struct {
    piece *items;
    size_t count;
} pieces;

/* The upper confidence limit on the errors of a leaf that made `errors` on `weight` rows. */
static double error_limit(double weight, double errors) {
    if (weight < 1e-6)
        return 0;
    if (errors < 1) {
        double faultless = weight * (1 - rf_exp(rf_log(CONFIDENCE) / weight));
        return faultless + errors * (MAX(error_limit(weight, 1), 1) - faultless);
    }
    if (errors + 0.5 >= weight)
        return weight;
    /* Wilson's limit, corrected for continuity. */
    double seen = errors + 0.5;
    double z2 = DEVIATIONS * DEVIATIONS;
    return weight * (seen + z2 / 2 + sqrt(z2 * (seen * (1 - seen / weight) + z2 / 4))) /
           (weight + z2);
}

static double leaf_errors(const double *tally, double weight, size_t class_count) {
    return error_limit(weight, weight - tally[rf_heaviest_class(tally, class_count)]);
}

/* Adds the pieces to a tally, and returns their weight. */
static double add_up(const rf_training_set *set, pieces rows, double *tally) {
    double sum = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double weight = set->weights[rows.items[i].row] * rows.items[i].fraction;
        tally[set->classes[rows.items[i].row]] += weight;
        sum += weight;
    }
    return sum;
}

/* Orders the pieces by the node's branches, with those that no branch takes last. Returns where
 * each of those groups starts, and then their end. */
static size_t *divide(const rf_training_set *set, const rf_c45_node *node, pieces rows) {
    const double *cells = rf_training_set_column(set, node->question.column);
    size_t *starts = g_new0(size_t, node->branch_count + 3);
    g_autofree uint32_t *branches = g_new0(uint32_t, rows.count + 1);
    for (size_t i = 0; i < rows.count; i++) {
        branches[i] = rf_c45_branch_for(node, cells[rows.items[i].row]);
        starts[branches[i] + 2]++;
    }
    for (size_t b = 0; b <= node->branch_count; b++)
        starts[b + 2] += starts[b + 1];
    g_autofree piece *before = g_memdup2(rows.items, rows.count * sizeof(piece));
    for (size_t i = 0; i < rows.count; i++)
        rows.items[starts[branches[i] + 1]++] = before[i];
    return starts;
}

static pieces group(pieces rows, const size_t *starts, size_t number) {
    return (pieces){rows.items + starts[number], starts[number + 1] - starts[number]};
}

/* A branch's own pieces, and `share` of the undecided ones. Sets `copy` if it has to make one. */
static pieces join(pieces own, pieces undecided, double share, piece **copy) {
    if (!undecided.count || share < RF_C45_LEAST_PIECE)
        return own;
    *copy = g_new(piece, own.count + undecided.count);
    memcpy(*copy, own.items, own.count * sizeof(piece));
    pieces joined = {*copy, own.count};
    for (size_t i = 0; i < undecided.count; i++) {
        piece part = {undecided.items[i].row, undecided.items[i].fraction * share};
        if (part.fraction >= RF_C45_LEAST_PIECE)
            joined.items[joined.count++] = part;
    }
    return joined;
}

/* The errors expected of a pruned subtree if it took these rows besides its own. */
static double errors_with(const rf_training_set *set, const rf_c45_node *node, pieces extra) {
    if (!extra.count)
        return node->errors;
    size_t count = node->branch_count;
    if (!count) {
        g_autofree double *tally = g_memdup2(node->tally, set->class_count * sizeof(double));
        double weight = node->weight + add_up(set, extra, tally);
        return leaf_errors(tally, weight, set->class_count);
    }
    g_autofree size_t *starts = divide(set, node, extra);
    double errors = 0;
    for (size_t b = 0; b < count; b++) {
        g_autofree piece *copy = NULL;
        const rf_c45_node *branch = &node->branches[b];
        pieces own =
            join(group(extra, starts, b), group(extra, starts, count), branch->share, &copy);
        errors += errors_with(set, branch, own);
    }
    return errors;
}

/* The same for one of a node's branches, if it took all the node's rows. */
static double errors_if_raised(const rf_training_set *set, const rf_c45_node *node, size_t raised,
                               pieces rows, const size_t *starts) {
    size_t known = starts[node->branch_count];
    g_autofree piece *others = g_new0(piece, rows.count + 1);
    memcpy(others, rows.items, starts[raised] * sizeof(piece));
    memcpy(others + starts[raised], rows.items + starts[raised + 1],
           (known - starts[raised + 1]) * sizeof(piece));
    g_autofree piece *copy = NULL;
    pieces extra =
        join((pieces){others, known - group(rows, starts, raised).count},
             group(rows, starts, node->branch_count), 1 - node->branches[raised].share, &copy);
    return errors_with(set, &node->branches[raised], extra);
}

static void raise_branch(rf_c45_node *node, size_t raised) {
    rf_c45_node branch = node->branches[raised];
    node->branches[raised].branch_count = 0;
    node->branches[raised].branches = NULL;
    rf_c45_cut_back(node);
    node->question = branch.question;
    node->branch_count = branch.branch_count;
    node->branches = branch.branches;
}

/* Rows that have come down from a node that was pruned away change the shares. */
static void renew_shares(const rf_training_set *set, rf_c45_node *node, pieces rows,
                         const size_t *starts) {
    double known = 0;
    for (size_t b = 0; b < node->branch_count; b++) {
        double share = DBL_MIN;
        for (size_t i = starts[b]; i < starts[b + 1]; i++)
            share += set->weights[rows.items[i].row] * rows.items[i].fraction;
        node->branches[b].share = share;
        known += share;
    }
    for (size_t b = 0; b < node->branch_count; b++)
        node->branches[b].share /= known;
}

static void prune(const rf_training_set *set, rf_c45_node *node, pieces rows) {
    memset(node->tally, 0, set->class_count * sizeof(double));
    node->weight = add_up(set, rows, node->tally);
    double as_leaf = leaf_errors(node->tally, node->weight, set->class_count);
    while (node->branch_count) {
        size_t count = node->branch_count;
        g_autofree size_t *starts = divide(set, node, rows);
        renew_shares(set, node, rows, starts);
        node->errors = 0;
        for (size_t b = 0; b < count; b++) {
            g_autofree piece *copy = NULL;
            rf_c45_node *branch = &node->branches[b];
            prune(set, branch,
                  join(group(rows, starts, b), group(rows, starts, count), branch->share, &copy));
            node->errors += branch->errors;
        }
        size_t largest = rf_c45_largest_branch(node);
        double as_branch = errors_if_raised(set, node, largest, rows, starts);
        if (as_leaf <= MIN(node->errors, as_branch) + SIMPLICITY_BONUS)
            rf_c45_cut_back(node);
        else if (as_branch <= node->errors + SIMPLICITY_BONUS)
            raise_branch(node, largest);
        else
            return;
    }
    node->errors = as_leaf;
}

void rf_c45_prune(rf_c45_node *root, const rf_training_set *set) {
    g_autofree piece *items = g_new(piece, set->rows);
    for (size_t r = 0; r < set->rows; r++)
        items[r] = (piece){r, 1};
    prune(set, root, (pieces){items, set->rows});
}
