#include "engine/learning/learners/fitted/graphviz.h"
#include "engine/learning/learners/trees/c45_tree.h"

static void describe_leaf(const rf_c45_node *leaf, const rf_legend *legend, GString *words) {
    size_t class = rf_heaviest_class(leaf->tally, legend->class_count);
    double errors = round(100 * (leaf->weight - leaf->tally[class])) / 100;
    g_string_append_printf(words, "%s (%.12g", rf_legend_class(legend, class),
                           round(100 * leaf->weight) / 100);
    if (errors > 0)
        g_string_append_printf(words, "/%.12g", errors);
    g_string_append_c(words, ')');
}

static void describe_branch(const rf_c45_node *node, size_t branch, const rf_legend *legend,
                            GString *words) {
    rf_question question = node->question;
    if (question.discrete)
        question.value = node->branches[branch].value;
    rf_question_describe(&question, question.discrete ? RF_YES : (rf_reply)branch, legend, words);
}

/* Finishes the line that leads to the node, and returns the number of leaves. */
static size_t describe_node(const rf_c45_node *node, size_t level, const rf_legend *legend,
                            GString *words) {
    if (!node->branch_count) {
        g_string_append(words, level ? ": " : "");
        describe_leaf(node, legend, words);
        g_string_append_c(words, '\n');
        return 1;
    }
    g_string_append(words, level ? "\n" : "");
    size_t leaves = 0;
    for (size_t b = 0; b < node->branch_count; b++) {
        for (size_t i = 0; i < level; i++)
            g_string_append(words, "|   ");
        g_string_append_printf(words, "%s ", rf_legend_column(legend, node->question.column));
        describe_branch(node, b, legend, words);
        leaves += describe_node(&node->branches[b], level + 1, legend, words);
    }
    return leaves;
}

void rf_c45_describe(const rf_c45_node *root, const rf_legend *legend, GString *words) {
    size_t leaves = describe_node(root, 0, legend, words);
    g_string_append_printf(words, "%zu %s; in brackets, rows/errors.\n", leaves,
                           leaves == 1 ? "leaf" : "leaves");
}

/* Numbers the subtree's nodes from `number`, and returns the next free one. */
static size_t draw_node(const rf_c45_node *node, size_t number, const rf_legend *legend,
                        GString *dot) {
    g_autoptr(GString) label = g_string_new(NULL);
    if (node->branch_count)
        g_string_append(label, rf_legend_column(legend, node->question.column));
    else
        describe_leaf(node, legend, label);
    rf_graphviz_node(dot, number, node->branch_count ? "ellipse" : "box", label->str);
    size_t next = number + 1;
    for (size_t b = 0; b < node->branch_count; b++) {
        describe_branch(node, b, legend, g_string_truncate(label, 0));
        rf_graphviz_edge(dot, number, next, label->str);
        next = draw_node(&node->branches[b], next, legend, dot);
    }
    return next;
}

void rf_c45_draw(const rf_c45_node *root, const rf_legend *legend, GString *dot) {
    draw_node(root, 0, legend, dot);
}
