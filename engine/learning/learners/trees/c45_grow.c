/* Growth by gain ratio, as in Quinlan's "C4.5" (1993), with the charge for choosing a cut from his
 * "Improved use of continuous attributes in C4.5" (1996). */
#include "engine/learning/learners/trees/c45_tree.h"
#include "engine/learning/learners/trees/splits.h"
#include "engine/learning/numeric/elementary.h"

static const double LEAST_BRANCH_WEIGHT = 2;
static const double SLACK = 1e-6;

/* The best test on one column. Gains are in nats a row; one that is not positive rules it out. */
typedef struct {
    double gain, ratio;
    size_t run;
} candidate;

typedef struct {
    const rf_training_set *set;
    double *weights; /* of each row, or of its piece in the node that is growing */
    rf_splits *splits;
    candidate *candidates;
    uint32_t *branch_of_row;
} grower;

/* One branch's term of the split information. */
static double information(double part, double whole) {
    return part > SLACK ? -part / whole * rf_log(part / whole) : 0;
}

static candidate best_cut(const rf_splits *splits, double weight) {
    double least = CLAMP(0.1 * splits->weight / splits->set->class_count, LEAST_BRANCH_WEIGHT, 25);
    size_t first = 0;
    size_t end = splits->runs;
    while (first < end && splits->yes_weight[first] < least - SLACK)
        first++;
    while (first < end && splits->weight - splits->yes_weight[end - 1] < least - SLACK)
        end--;
    if (first == end)
        return (candidate){0};
    size_t run = rf_splits_purest(splits, first, end);
    double left = splits->yes_impurity[run] + splits->no_impurity[run];
    double gain = (splits->impurity - left - rf_log(end - first)) / weight;
    double yes = splits->yes_weight[run];
    double spread = information(yes, weight) + information(splits->weight - yes, weight) +
                    information(weight - splits->weight, weight);
    return (candidate){gain, gain / spread, run};
}

static candidate branch_by_value(const rf_splits *splits, double weight, size_t class_count) {
    size_t heavy_branches = 0;
    double gain = splits->impurity / weight;
    double spread = information(weight - splits->weight, weight);
    for (size_t run = 0; run < splits->runs; run++) {
        heavy_branches += splits->yes_weight[run] >= LEAST_BRANCH_WEIGHT - SLACK;
        gain -= splits->yes_impurity[run] / weight;
        spread += information(splits->yes_weight[run], weight);
    }
    /* A test that gains nothing is still allowed: the next one may, as with exclusive or. */
    gain = MAX(gain, 1e-12);
    /* But a great many branches gain by chance alone, so they pay a nat for each free chance. */
    if (splits->runs > RF_MANY_VALUES)
        gain -= (double)(splits->runs - 1) * (class_count - 1) / weight;
    return heavy_branches < 2 ? (candidate){0} : (candidate){gain, gain / spread, 0};
}

/* The column with the best gain ratio among those whose gain is at least the mean, or RF_NONE. */
static size_t choose_column(grower *self, const rf_c45_node *node, const rf_sorted *rows) {
    rf_class classes[RF_MAX_CLASSES];
    size_t class_count = 0;
    for (size_t k = 0; k < self->set->class_count; k++)
        if (node->tally[k] > 0)
            classes[class_count++] = k;
    double gains = 0;
    size_t count = 0;
    for (size_t c = 0; c < rows->columns; c++) {
        rf_splits_measure(self->splits, rows, c, classes, class_count);
        self->candidates[c] = rf_training_set_is_discrete(self->set, c)
                                  ? branch_by_value(self->splits, node->weight, class_count)
                                  : best_cut(self->splits, node->weight);
        if (self->candidates[c].gain > 0) {
            gains += self->candidates[c].gain;
            count++;
        }
    }
    size_t best = RF_NONE;
    double best_ratio = 0;
    for (size_t c = 0; count && c < rows->columns; c++) {
        const candidate *test = &self->candidates[c];
        if (test->gain >= gains / count - 1e-3 * M_LN2 && test->ratio > best_ratio) {
            best = c;
            best_ratio = test->ratio * (1 + 1e-9);
        }
    }
    return best;
}

/* Gives the node its branches, with their shares, and notes each row's. Returns where each
 * branch's rows start in the column's list, and then where those with no cell do. */
static size_t *sprout(grower *self, rf_c45_node *node, const rf_sorted *rows) {
    const rf_question *question = &node->question;
    const rf_entry *list = rf_sorted_list(rows, question->column);
    const double *cells = rf_training_set_column(self->set, question->column);
    size_t known = rf_sorted_known(rows, question->column);
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(rf_c45_node));
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    rf_c45_node *branch = NULL;
    double known_weight = 0;
    for (size_t i = 0; i < known; i++) {
        size_t row = rf_entry_row(list[i]);
        double value = question->discrete ? cells[row] : rf_question_ask(question, cells[row]);
        if (!branch || branch->value != value) {
            g_array_append_vals(branches, &(rf_c45_node){.value = value}, 1);
            g_array_append_val(starts, i);
            branch = &g_array_index(branches, rf_c45_node, branches->len - 1);
        }
        branch->share += self->weights[row];
        known_weight += self->weights[row];
        self->branch_of_row[row] = branches->len - 1;
    }
    for (size_t i = known; i < rows->rows; i++)
        self->branch_of_row[rf_entry_row(list[i])] = branches->len;
    g_array_append_val(starts, known);
    node->branches = g_array_steal(branches, &node->branch_count);
    for (size_t b = 0; b < node->branch_count; b++)
        node->branches[b].share /= known_weight;
    return g_array_steal(starts, NULL);
}

static void grow(grower *self, rf_c45_node *node, const rf_sorted *rows, size_t level);

/* Gives the rows that have no cell their weight in one branch. Returns whether any has some. */
static bool weigh_pieces(grower *self, const rf_sorted *missing, const double *whole_weights,
                         double share) {
    bool any = false;
    for (size_t i = 0; share >= RF_C45_LEAST_PIECE && i < missing->rows; i++) {
        size_t row = rf_entry_row(missing->entries[i]);
        double piece = whole_weights[i] * share;
        self->weights[row] = piece >= RF_C45_LEAST_PIECE * self->set->weights[row] ? piece : 0;
        any |= self->weights[row] > 0;
    }
    return any;
}

/* The largest branch grows last, in the room of its parent's lists. So only small branches hold
 * copies, and the memory in use does not grow with the depth. */
static void grow_branches(grower *self, rf_c45_node *node, const rf_sorted *rows, size_t level) {
    g_autofree size_t *starts = sprout(self, node, rows);
    size_t count = node->branch_count;
    rf_sorted_divide(rows, self->branch_of_row, starts, count + 1, rows);
    rf_sorted missing = rf_sorted_slice(rows, starts[count], rows->rows - starts[count]);
    g_autofree double *whole_weights = g_new(double, missing.rows + 1);
    for (size_t i = 0; i < missing.rows; i++)
        whole_weights[i] = self->weights[rf_entry_row(missing.entries[i])];
    size_t largest = rf_c45_largest_branch(node);
    for (size_t turn = 1; turn <= count; turn++) {
        size_t b = (largest + turn) % count;
        rf_sorted own = rf_sorted_slice(rows, starts[b], starts[b + 1] - starts[b]);
        g_autofree rf_entry *copy = NULL;
        if (weigh_pieces(self, &missing, whole_weights, node->branches[b].share)) {
            rf_sorted room = *rows;
            if (b != largest) {
                room = rf_sorted_new(own.rows + missing.rows, rows->columns);
                copy = room.entries;
            }
            rf_sorted_merge(&own, &missing, self->weights, &room);
            own = room;
        }
        node->branches[b].tally = g_new0(double, self->set->class_count);
        for (size_t i = 0; i < own.rows; i++) {
            double weight = self->weights[rf_entry_row(own.entries[i])];
            node->branches[b].tally[rf_entry_class(own.entries[i])] += weight;
            node->branches[b].weight += weight;
        }
        grow(self, &node->branches[b], &own, level + 1);
    }
}

static void grow(grower *self, rf_c45_node *node, const rf_sorted *rows, size_t level) {
    node->errors =
        node->weight - node->tally[rf_heaviest_class(node->tally, self->set->class_count)];
    if (node->errors < 1e-3 || node->weight < 2 * LEAST_BRANCH_WEIGHT - SLACK ||
        level == RF_C45_DEEPEST_LEVEL)
        return;
    size_t column = choose_column(self, node, rows);
    if (column == RF_NONE)
        return;
    node->question = rf_question_at(self->set, rows, column, self->candidates[column].run);
    grow_branches(self, node, rows, level);
    double errors = 0;
    for (size_t b = 0; b < node->branch_count; b++)
        errors += node->branches[b].errors;
    if (errors < node->errors - 1e-3)
        node->errors = errors;
    else
        rf_c45_cut_back(node);
}

void rf_c45_grow(rf_c45_node *root, const rf_training_set *set) {
    g_autofree double *weights = g_memdup2(set->weights, set->rows * sizeof(double));
    g_autoptr(rf_splits) splits = rf_splits_new(set, weights);
    g_autofree candidate *candidates = g_new(candidate, set->columns + 1);
    g_autofree uint32_t *branch_of_row = g_new(uint32_t, set->rows);
    rf_sorted rows = rf_sorted_of(set);
    *root = (rf_c45_node){
        .tally = g_memdup2(set->class_weights, set->class_count * sizeof(double)),
        .weight = set->weight,
    };
    grow(&(grower){set, weights, splits, candidates, branch_of_row}, root, &rows, 0);
    g_free(rows.entries);
}
