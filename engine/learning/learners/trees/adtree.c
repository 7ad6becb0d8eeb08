/* `adtree`: Freund and Mason's alternating decision tree (1999), with every path searched in each
 * round. More than two classes get one tree each, against the rest. */
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/fitted/graphviz.h"
#include "engine/learning/learners/trees/question.h"
#include "engine/learning/learners/trees/splits.h"
#include "engine/learning/numeric/elementary.h"

enum { ROUNDS = 10, MOST_NODES = 1 + 2 * ROUNDS };

/* Node 0 is the root. Rule i hangs from an earlier node, and its replies lead to two more. */
typedef struct {
    rf_class class; /* that a positive sum speaks for */
    size_t rule_count;
    size_t parents[ROUNDS];
    rf_question questions[ROUNDS];
    double says[MOST_NODES];
} tree;

static size_t node_after(size_t rule, rf_reply reply) {
    return 1 + 2 * rule + reply;
}

typedef struct {
    size_t class_count, tree_count;
    tree trees[];
} forest;

typedef struct {
    const rf_training_set *set;
    tree *tree;
    double *weights;
    rf_splits *splits; /* whose pairs are the weights for and against the tree's class */
    double *losses;
    rf_sorted rows[MOST_NODES];
} grower;

typedef struct {
    double loss;
    size_t node, column, run;
} choice;

static double say_of(rf_pair weights) {
    return rf_log((weights[0] + 1) / (weights[1] + 1)) / 2;
}

/* Z = 2·(√(W₊·W₋) of yes + the same of no) + the weight of all other rows, with the 1 of `say_of`
 * added to each W. The total weight is the same for every question, and is left out. */
RF_VECTORISED static void find_losses(const rf_splits *splits, size_t count,
                                      double *restrict losses) {
    const double *yes = (const double *)splits->yes;
    double first = splits->all[0];
    double second = splits->all[1];
    for (size_t run = 0; run < count; run++)
        losses[run] = 2 * (sqrt((yes[2 * run] + 1) * (yes[2 * run + 1] + 1)) +
                           sqrt((first - yes[2 * run] + 1) * (second - yes[2 * run + 1] + 1))) -
                      (first + second);
}

static choice choose(grower *self) {
    choice best = {.loss = INFINITY};
    /* Rounding must not choose between questions that are equally good. */
    double margin = 1e-11 * self->set->weight;
    for (size_t node = 0; node <= 2 * self->tree->rule_count; node++)
        for (size_t c = 0; c < self->set->columns; c++) {
            rf_splits_tally(self->splits, &self->rows[node], c);
            size_t count = rf_splits_count(self->splits, c);
            find_losses(self->splits, count, self->losses);
            for (size_t run = 0; run < count; run++)
                if (self->losses[run] < best.loss)
                    best = (choice){self->losses[run] - margin, node, c, run};
        }
    return best;
}

/* Lists the rows of the two nodes of a new rule. The first of them owns the entries of both. */
static void divide_rows(grower *self, size_t rule) {
    const rf_question *question = &self->tree->questions[rule];
    const rf_sorted *rows = &self->rows[self->tree->parents[rule]];
    const double *cells = rf_training_set_column(self->set, question->column);
    g_autofree uint32_t *replies = g_new(uint32_t, self->set->rows);
    size_t counts[RF_REPLY_COUNT] = {0};
    for (size_t i = 0; i < rows->rows; i++) {
        size_t row = rf_entry_row(rows->entries[i]);
        replies[row] = rf_question_ask(question, cells[row]);
        counts[replies[row]]++;
    }
    size_t starts[] = {0, counts[RF_YES], counts[RF_YES] + counts[RF_NO]};
    rf_sorted divided = rf_sorted_new(rows->rows, rows->columns);
    rf_sorted_divide(rows, replies, starts, RF_REPLY_COUNT, &divided);
    for (rf_reply reply = RF_YES; reply <= RF_NO; reply++)
        self->rows[node_after(rule, reply)] =
            rf_sorted_slice(&divided, starts[reply], counts[reply]);
}

/* The rule for a choice, which is added unless its node already asks that. */
static size_t rule_for(grower *self, const choice *chosen) {
    tree *grown = self->tree;
    rf_question question =
        rf_question_at(self->set, &self->rows[chosen->node], chosen->column, chosen->run);
    for (size_t rule = 0; rule < grown->rule_count; rule++)
        if (grown->parents[rule] == chosen->node &&
            grown->questions[rule].column == question.column &&
            grown->questions[rule].value == question.value)
            return rule;
    grown->parents[grown->rule_count] = chosen->node;
    grown->questions[grown->rule_count] = question;
    divide_rows(self, grown->rule_count);
    return grown->rule_count++;
}

/* Adds to a node's say what its rows call for, and reweighs them by e^(−say·y). */
static void boost_node(grower *self, size_t node) {
    const rf_sorted *rows = &self->rows[node];
    rf_pair sum = {0, 0};
    for (size_t i = 0; i < rows->rows; i++)
        sum += self->splits->counts_as[rf_entry_class(rows->entries[i])] *
               self->weights[rf_entry_row(rows->entries[i])];
    double say = say_of(sum);
    self->tree->says[node] += say;
    double factors[] = {rf_exp(say), rf_exp(-say)};
    for (size_t i = 0; i < rows->rows; i++)
        self->weights[rf_entry_row(rows->entries[i])] *=
            factors[rf_entry_class(rows->entries[i]) == self->tree->class];
}

static void grow(tree *grown, const rf_training_set *set, const rf_sorted *rows) {
    double own = set->class_weights[grown->class];
    grown->says[0] = say_of((rf_pair){own, MAX(set->weight - own, 0)});
    double factors[] = {rf_exp(grown->says[0]), rf_exp(-grown->says[0])};
    g_autofree double *weights = g_new(double, set->rows);
    for (size_t r = 0; r < set->rows; r++)
        weights[r] = set->weights[r] * factors[set->classes[r] == grown->class];
    g_autoptr(rf_splits) splits = rf_splits_new(set, weights);
    for (size_t k = 0; k < set->class_count; k++)
        splits->counts_as[k] = (rf_pair){k == grown->class, k != grown->class};
    g_autofree double *losses = g_new(double, set->rows);
    grower self = {set, grown, weights, splits, losses, {*rows}};
    for (size_t round = 0; round < ROUNDS; round++) {
        choice chosen = choose(&self);
        if (chosen.loss == INFINITY)
            break;
        size_t rule = rule_for(&self, &chosen);
        boost_node(&self, node_after(rule, RF_YES));
        boost_node(&self, node_after(rule, RF_NO));
    }
    for (size_t rule = 0; rule < grown->rule_count; rule++)
        g_free(self.rows[node_after(rule, RF_YES)].entries);
}

static forest *forest_new(size_t class_count) {
    size_t tree_count = class_count == 2 ? 1 : class_count;
    forest *self = g_malloc0(sizeof *self + tree_count * sizeof(tree));
    self->class_count = class_count;
    self->tree_count = tree_count;
    return self;
}

static void *fit(const rf_training_set *set) {
    forest *self = forest_new(set->class_count);
    size_t tree_count = self->tree_count;
    rf_sorted rows = rf_sorted_of(set);
    for (size_t t = 0; t < tree_count; t++) {
        self->trees[t].class = t;
        if (tree_count == 1)
            self->trees[t].class = set->legend.classes[1] == set->legend.schema->target;
        grow(&self->trees[t], set, &rows);
    }
    g_free(rows.entries);
    return self;
}

static double sum_of_says(const tree *self, const rf_block *block, size_t row) {
    bool reached[MOST_NODES] = {true};
    double sum = self->says[0];
    for (size_t rule = 0; rule < self->rule_count; rule++) {
        const rf_question *question = &self->questions[rule];
        rf_reply reply = rf_question_ask(question, rf_block_column(block, question->column)[row]);
        if (reached[self->parents[rule]] && reply != RF_MISSING) {
            reached[node_after(rule, reply)] = true;
            sum += self->says[node_after(rule, reply)];
        }
    }
    return sum;
}

/* The sum estimates half the log odds (Friedman, Hastie and Tibshirani, 2000). */
static void score(const void *model, const rf_block *block, double *scores) {
    const forest *self = model;
    for (size_t t = 0; t < self->tree_count; t++)
        for (size_t r = 0; r < block->rows; r++) {
            double log_odds = 2 * sum_of_says(&self->trees[t], block, r);
            scores[r * self->class_count + self->trees[t].class] =
                self->tree_count == 1 ? log_odds : -rf_log1p(rf_exp(MIN(-log_odds, 700)));
        }
}

static void describe_node(const tree *self, size_t node, size_t level, const rf_legend *legend,
                          GString *words) {
    g_string_append_printf(words, ": %+.3f\n", self->says[node]);
    for (size_t rule = 0; rule < self->rule_count; rule++)
        for (rf_reply reply = RF_YES; self->parents[rule] == node && reply <= RF_NO; reply++) {
            for (size_t i = 0; i <= level; i++)
                g_string_append(words, "|   ");
            g_string_append_printf(words, "(%zu) %s ", rule + 1,
                                   rf_legend_column(legend, self->questions[rule].column));
            rf_question_describe(&self->questions[rule], reply, legend, words);
            describe_node(self, node_after(rule, reply), level + 1, legend, words);
        }
}

static void describe(const void *model, const rf_legend *legend, GString *words) {
    const forest *self = model;
    for (size_t t = 0; t < self->tree_count; t++) {
        g_string_append(words, rf_legend_class(legend, self->trees[t].class));
        describe_node(&self->trees[t], 0, 0, legend, words);
    }
    g_string_append(words, "Add up every line that holds; a sum above 0 speaks for the class.\n");
}

static void draw_tree(const tree *self, size_t root, const rf_legend *legend, GString *dot) {
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, "%s: %+.3f", rf_legend_class(legend, self->class), self->says[0]);
    rf_graphviz_node(dot, root, "box", label->str);
    for (size_t rule = 0; rule < self->rule_count; rule++) {
        size_t asker = root + MOST_NODES + rule;
        rf_graphviz_node(dot, asker, "ellipse",
                         rf_legend_column(legend, self->questions[rule].column));
        rf_graphviz_edge(dot, root + self->parents[rule], asker, "");
        for (rf_reply reply = RF_YES; reply <= RF_NO; reply++) {
            size_t node = node_after(rule, reply);
            g_string_printf(label, "%+.3f", self->says[node]);
            rf_graphviz_node(dot, root + node, "box", label->str);
            rf_question_describe(&self->questions[rule], reply, legend,
                                 g_string_truncate(label, 0));
            rf_graphviz_edge(dot, asker, root + node, label->str);
        }
    }
}

static void draw(const void *model, const rf_legend *legend, GString *dot) {
    const forest *self = model;
    for (size_t t = 0; t < self->tree_count; t++)
        draw_tree(&self->trees[t], t * (MOST_NODES + ROUNDS), legend, dot);
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const forest *self = model;
    for (const tree *own = self->trees; own < self->trees + self->tree_count; own++) {
        rf_write_count(out, own->class);
        rf_write_count(out, own->rule_count);
        for (size_t rule = 0; rule < own->rule_count; rule++) {
            rf_write_count(out, own->parents[rule]);
            rf_question_freeze(&own->questions[rule], out);
        }
        RF_WRITE_ARRAY(out, own->says, node_after(own->rule_count, RF_YES));
    }
}

static void *thaw(const rf_legend *legend, G_GNUC_UNUSED const rf_learner_options *options,
                  rf_reader *in) {
    forest *self = forest_new(legend->class_count);
    for (tree *own = self->trees; own < self->trees + self->tree_count; own++) {
        own->class = rf_read_below(in, legend->class_count);
        own->rule_count = rf_read_below(in, ROUNDS + 1);
        for (size_t rule = 0; rule < own->rule_count; rule++) {
            own->parents[rule] = rf_read_below(in, node_after(rule, RF_YES));
            own->questions[rule] = rf_question_thaw(legend, in);
        }
        RF_READ_ARRAY(in, own->says, node_after(own->rule_count, RF_YES));
    }
    return self;
}

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    static const rf_method method = {fit, g_free, score, true, describe, draw, freeze, thaw, NULL};
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_adtree_kind = {
    .name = "adtree",
    .summary = "an alternating decision tree: ten boosted questions whose scores add up",
    .create = create,
    RF_FITTED_CALLS,
    .draw = rf_fitted_draw,
};
