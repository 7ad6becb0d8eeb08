/* `bayesnet`: a Bayesian network over the class and the columns, numeric ones cut by entropy. */
#include "engine/learning/discretizers/discretizer.h"
#include "engine/learning/learners/bayesnet/structure.h"
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/fitted/graphviz.h"
#include "engine/learning/learners/fitted/vocabulary.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/statistics.h"

/* Added to each count of a class, and of a state within a class. */
static const double PRIOR_COUNT = 0.5;

/* Each context also gets this many rows that are spread as its class is as a whole (Friedman,
 * Geiger and Goldszmidt, 1997). So a context that was never seen falls back on naive Bayes. */
static const double PRIOR_ROWS = 5;

typedef struct {
    rf_bins *bins;         /* of a numeric column */
    rf_vocabulary *values; /* of a discrete one */
    double *logs;          /* ln P(state | context, class), laid out as by rf_count_family */
} node;

typedef struct {
    size_t columns, class_count;
    double class_logs[RF_MAX_CLASSES];
    node *nodes;
    rf_variable *variables; /* with no states */
} network;

/* Copies of the variables, with the states of these rows. One g_free frees all. */
static rf_variable *observe(const network *self, const rf_block *block) {
    size_t rows = block->rows;
    rf_variable *variables =
        g_malloc(self->columns * (sizeof(rf_variable) + rows * sizeof(uint32_t)) + 1);
    g_autofree double *bins = g_new(double, rows);
    for (size_t c = 0; c < self->columns; c++) {
        const node *own = &self->nodes[c];
        const double *cells = rf_block_column(block, c);
        uint32_t *states = (uint32_t *)(variables + self->columns) + c * rows;
        variables[c] = self->variables[c];
        variables[c].states = states;
        if (own->values) {
            for (size_t r = 0; r < rows; r++)
                states[r] = rf_vocabulary_find(own->values, cells[r]);
        } else {
            rf_bins_apply(own->bins, cells, rows, bins);
            for (size_t r = 0; r < rows; r++)
                states[r] = isnan(bins[r]) ? own->bins->count : (uint32_t)bins[r];
        }
    }
    return variables;
}

/* Replaces one class's counts with log chances. A state that is not known gets 0, and so no say. */
static void estimate(double *counts, size_t contexts, size_t states, size_t class_count) {
    g_autofree double *overall = g_new0(double, states);
    for (size_t context = 0; context < contexts; context++)
        for (size_t s = 0; s < states; s++)
            overall[s] += counts[(context * (states + 1) + s) * class_count];
    double total = rf_sum(overall, states) + PRIOR_COUNT * states;
    for (size_t context = 0; context < contexts; context++, counts += (states + 1) * class_count) {
        double sum = 0;
        for (size_t s = 0; s < states; s++)
            sum += counts[s * class_count];
        for (size_t s = 0; s < states; s++) {
            double chance = (overall[s] + PRIOR_COUNT) / total;
            if (contexts > 1)
                chance = (counts[s * class_count] + PRIOR_ROWS * chance) / (sum + PRIOR_ROWS);
            counts[s * class_count] = rf_log(chance);
        }
        counts[states * class_count] = 0;
    }
}

static void find_states(network *self, const rf_training_set *set, size_t column) {
    node *own = &self->nodes[column];
    const double *cells = rf_training_set_column(set, column);
    if (rf_training_set_is_discrete(set, column)) {
        own->values = rf_vocabulary_new(cells, set->rows);
        self->variables[column].state_count = own->values->count;
        return;
    }
    rf_observations observed = {cells, set->rows, set->weights, set->classes, set->class_count};
    own->bins = rf_discretize("entropy-distinct", &observed);
    self->variables[column].state_count = own->bins->count;
}

static network *network_new(const rf_legend *legend) {
    network *self = g_new0(network, 1);
    self->columns = legend->schema->column_count;
    self->class_count = legend->class_count;
    self->nodes = g_new0(node, self->columns);
    self->variables = g_new0(rf_variable, self->columns);
    return self;
}

static void *fit(const rf_training_set *set) {
    network *self = network_new(&set->legend);
    for (size_t k = 0; k < self->class_count; k++)
        self->class_logs[k] = rf_log((set->class_weights[k] + PRIOR_COUNT) /
                                     (set->weight + PRIOR_COUNT * self->class_count));
    for (size_t c = 0; c < self->columns; c++)
        find_states(self, set, c);
    rf_block block = rf_frame_block(set->frame);
    g_autofree rf_variable *variables = observe(self, &block);
    rf_find_parents(variables, set);
    for (size_t c = 0; c < self->columns; c++) {
        const rf_variable *child = &variables[c];
        if (child->state_count < 2)
            continue;
        self->nodes[c].logs = rf_count_family(variables, child, set);
        for (size_t k = 0; k < self->class_count; k++)
            estimate(self->nodes[c].logs + k, rf_context_count(variables, child),
                     child->state_count, self->class_count);
        self->variables[c] = *child;
        self->variables[c].states = NULL;
    }
    return self;
}

static void release(void *model) {
    network *self = model;
    for (size_t c = 0; c < self->columns; c++) {
        rf_bins_free(self->nodes[c].bins);
        rf_vocabulary_free(self->nodes[c].values);
        g_free(self->nodes[c].logs);
    }
    g_free(self->nodes);
    g_free(self->variables);
    g_free(self);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const network *self = model;
    size_t class_count = self->class_count;
    for (size_t r = 0; r < block->rows; r++)
        memcpy(scores + r * class_count, self->class_logs, class_count * sizeof *scores);
    g_autofree rf_variable *variables = observe(self, block);
    g_autofree uint32_t *contexts = g_new(uint32_t, block->rows);
    for (size_t c = 0; c < self->columns; c++) {
        if (!self->nodes[c].logs)
            continue;
        rf_find_contexts(variables, &variables[c], block->rows, contexts);
        for (size_t r = 0; r < block->rows; r++) {
            size_t place = contexts[r] * (variables[c].state_count + 1) + variables[c].states[r];
            for (size_t k = 0; k < class_count; k++)
                scores[r * class_count + k] += self->nodes[c].logs[place * class_count + k];
        }
    }
}

static const char *goal_name(const rf_legend *legend) {
    return legend->schema->goal ? legend->schema->goal : "class";
}

static void describe_node(const network *self, size_t column, const rf_legend *legend,
                          GString *words) {
    const rf_variable *variable = &self->variables[column];
    const rf_bins *bins = self->nodes[column].bins;
    g_string_append_printf(words, "%s <- %s", rf_legend_column(legend, column), goal_name(legend));
    for (size_t p = 0; p < variable->parent_count; p++)
        g_string_append_printf(words, ", %s", rf_legend_column(legend, variable->parents[p]));
    if (!bins)
        g_string_append_printf(words, "; %zu values", variable->state_count);
    for (size_t i = 0; bins && i < bins->cut_count; i++)
        g_string_append_printf(words, "%s %.12g", i ? "," : "; cut at", bins->cuts[i]);
    g_string_append_c(words, '\n');
}

static void describe(const void *model, const rf_legend *legend, GString *words) {
    const network *self = model;
    g_string_append_printf(words, "%s:", goal_name(legend));
    for (size_t k = 0; k < self->class_count; k++)
        g_string_append_printf(words, "%s %s %.3f", k ? "," : "", rf_legend_class(legend, k),
                               rf_exp(self->class_logs[k]));
    g_string_append_c(words, '\n');
    for (size_t c = 0; c < self->columns; c++)
        if (self->nodes[c].logs)
            describe_node(self, c, legend, words);
    g_string_append(words, "Each measure depends on those after its arrow. Others have no say.\n");
}

static void draw(const void *model, const rf_legend *legend, GString *dot) {
    const network *self = model;
    rf_graphviz_node(dot, self->columns, "box", goal_name(legend));
    for (size_t c = 0; c < self->columns; c++) {
        if (!self->nodes[c].logs)
            continue;
        rf_graphviz_node(dot, c, "ellipse", rf_legend_column(legend, c));
        rf_graphviz_edge(dot, self->columns, c, "");
        for (size_t p = 0; p < self->variables[c].parent_count; p++)
            rf_graphviz_edge(dot, self->variables[c].parents[p], c, "");
    }
}

/* How many log chances a column has. As a double, it cannot overflow. */
static double log_count(const network *self, size_t column) {
    const rf_variable *child = &self->variables[column];
    return (double)rf_context_count(self->variables, child) * (double)(child->state_count + 1) *
           (double)self->class_count;
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const network *self = model;
    RF_WRITE_ARRAY(out, self->class_logs, self->class_count);
    for (size_t c = 0; c < self->columns; c++) {
        if (self->nodes[c].values)
            rf_vocabulary_freeze(self->nodes[c].values, out);
        else
            rf_bins_save(self->nodes[c].bins, out);
        rf_write_count(out, self->variables[c].parent_count);
        for (size_t p = 0; p < self->variables[c].parent_count; p++)
            rf_write_count(out, self->variables[c].parents[p]);
    }
    for (size_t c = 0; c < self->columns; c++)
        if (self->nodes[c].logs)
            RF_WRITE_ARRAY(out, self->nodes[c].logs, (size_t)log_count(self, c));
}

static void *thaw(const rf_legend *legend, G_GNUC_UNUSED const rf_learner_options *options,
                  rf_reader *in) {
    network *self = network_new(legend);
    RF_READ_ARRAY(in, self->class_logs, self->class_count);
    for (size_t c = 0; c < self->columns; c++) {
        node *own = &self->nodes[c];
        rf_variable *variable = &self->variables[c];
        if (legend->schema->columns[c].values) {
            own->values = rf_vocabulary_thaw(legend->schema->columns[c].values, in);
            variable->state_count = own->values->count;
        } else {
            own->bins = rf_bins_load(in);
            variable->state_count = own->bins->count;
        }
        variable->parent_count = rf_read_below(in, RF_MOST_PARENTS + 1);
        for (size_t p = 0; p < variable->parent_count; p++)
            variable->parents[p] = rf_read_below(in, self->columns);
    }
    for (size_t c = 0; c < self->columns; c++)
        if (self->variables[c].state_count >= 2)
            self->nodes[c].logs =
                rf_read_copy(in, (size_t)MIN(log_count(self, c), G_MAXUINT32), sizeof(double));
    return self;
}

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    static const rf_method method = {fit, release, score, true, describe, draw, freeze, thaw, NULL};
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_bayesnet_kind = {
    .name = "bayesnet",
    .summary = "a Bayesian network whose arcs are found by search",
    .create = create,
    RF_FITTED_CALLS,
    .draw = rf_fitted_draw,
};
