#include "engine/learning/learners/fitted/fitted.h"

#include "engine/learning/learners/fitted/graphviz.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/statistics.h"

typedef struct {
    const rf_method *method;
    rf_learner_options options;
    char *argument;
    rf_legend legend;
    void *model; /* NULL with fewer than two classes */
} fitted;

void *rf_fitted_new(const rf_method *method, const rf_schema *schema,
                    const rf_learner_options *options) {
    fitted *self = g_new(fitted, 1);
    *self = (fitted){method, *options, g_strdup(options->argument), {.schema = schema}, NULL};
    self->options.argument = self->argument;
    return self;
}

void rf_fitted_destroy(void *state) {
    fitted *self = state;
    g_clear_pointer(&self->model, self->method->release);
    g_free(self->argument);
    g_free(self);
}

void rf_fitted_learn(void *state, const rf_examples *examples) {
    fitted *self = state;
    g_clear_pointer(&self->model, self->method->release);
    g_autoptr(rf_training_set) set =
        rf_training_set_new(self->legend.schema, &self->options, examples);
    self->legend = set->legend;
    if (set->class_count > 1)
        self->model = self->method->fit(set);
}

void rf_exponentiate(double *scores, size_t count) {
    double greatest = scores[rf_heaviest_class(scores, count)];
    for (size_t k = 0; k < count; k++)
        scores[k] = rf_exp(scores[k] - greatest);
}

static void answer(const fitted *self, double *scores, const rf_answers *answers, size_t row) {
    const rf_legend *legend = &self->legend;
    if (!self->model || self->method->logarithmic)
        rf_exponentiate(scores, legend->class_count);
    double sum = rf_sum(scores, legend->class_count);
    bool answered = sum > 0;
    answers->classes[row] =
        answered ? legend->classes[rf_heaviest_class(scores, legend->class_count)] : RF_NO_CLASS;
    for (size_t k = 0; k < legend->schema->class_count; k++)
        answers->chances[k * answers->stride + row] = answered ? 0 : NAN;
    for (size_t k = 0; answered && k < legend->class_count; k++)
        answers->chances[legend->classes[k] * answers->stride + row] = scores[k] / sum;
}

void rf_fitted_predict(void *state, const rf_block *block, const rf_answers *answers) {
    const fitted *self = state;
    size_t class_count = self->legend.class_count;
    if (!class_count) {
        rf_answers_abstain(answers, self->legend.schema->class_count, block->rows);
        return;
    }
    for (size_t first = 0; first < block->rows; first += RF_BLOCK_ROWS) {
        rf_block part = rf_block_slice(block, first, MIN(RF_BLOCK_ROWS, block->rows - first));
        g_autofree double *scores = g_new0(double, part.rows *class_count);
        if (self->model)
            self->method->score(self->model, &part, scores);
        for (size_t r = 0; r < part.rows; r++)
            answer(self, scores + r * class_count, answers, first + r);
    }
}

static char *why_no_model(const rf_legend *legend) {
    if (!legend->class_count)
        return g_strdup(RF_NOTHING_LEARNED);
    return g_strdup_printf("Always %s, the only class learned.\n", rf_legend_class(legend, 0));
}

void rf_fitted_describe(void *state, GString *words) {
    const fitted *self = state;
    if (self->model) {
        self->method->describe(self->model, &self->legend, words);
        return;
    }
    g_autofree char *why = why_no_model(&self->legend);
    g_string_append(words, why);
}

void rf_fitted_draw(void *state, GString *dot) {
    const fitted *self = state;
    g_string_append(dot, "digraph model {\n");
    if (self->model) {
        self->method->draw(self->model, &self->legend, dot);
    } else {
        g_autofree char *why = why_no_model(&self->legend);
        rf_graphviz_node(dot, 0, "box", why);
    }
    g_string_append(dot, "}\n");
}

void rf_fitted_freeze(const void *state, rf_writer *out) {
    const fitted *self = state;
    rf_write_count(out, self->legend.class_count);
    RF_WRITE_ARRAY(out, self->legend.classes, self->legend.class_count);
    if (self->model)
        self->method->freeze(self->model, &self->legend, out);
}

void rf_fitted_thaw(void *state, rf_reader *in) {
    fitted *self = state;
    rf_legend *legend = &self->legend;
    legend->class_count = rf_read_below(in, legend->schema->class_count + 1);
    RF_READ_ARRAY(in, legend->classes, legend->class_count);
    for (size_t k = 0; k < legend->class_count; k++)
        in->failed |= legend->classes[k] >= legend->schema->class_count;
    if (legend->class_count > 1 && !in->failed)
        self->model = self->method->thaw(legend, &self->options, in);
}

size_t rf_fitted_rows_held(const void *state) {
    const fitted *self = state;
    return self->model && self->method->rows_held ? self->method->rows_held(self->model) : 0;
}
