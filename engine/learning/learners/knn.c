/* The majority of the 5 nearest among the latest rows. A row's vote is its weight. */
#include "engine/learning/learners/class_weights.h"
#include "engine/learning/learners/neighbours/nearest.h"

typedef struct {
    const rf_schema *schema;
    rf_window *window;
    rf_nearest *nearest;
} knn;

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    knn *self = g_new(knn, 1);
    self->schema = schema;
    self->window = rf_window_new(schema, options->window);
    self->nearest = rf_nearest_new(self->window);
    return self;
}

static void destroy(void *state) {
    knn *self = state;
    rf_nearest_free(self->nearest);
    rf_window_free(self->window);
    g_free(self);
}

static void learn(void *state, const rf_examples *examples) {
    knn *self = state;
    rf_window_add(self->window, examples);
}

/* Of classes with equal votes, the one with the nearest row wins. */
static void vote(const knn *self, const rf_neighbours *found, const rf_answers *answer) {
    rf_class classes[RF_NEIGHBOURS] = {0};
    double total = 0;
    for (size_t k = 0; k < self->schema->class_count; k++)
        answer->chances[k * answer->stride] = 0;
    for (size_t i = 0; i < found->count; i++) {
        size_t slot = rf_window_slot(self->window, found->rows[i]);
        classes[i] = self->window->classes[slot];
        answer->chances[classes[i] * answer->stride] += self->window->weights[slot];
        total += self->window->weights[slot];
    }
    rf_class winner = classes[0];
    for (size_t i = 1; i < found->count; i++)
        if (answer->chances[classes[i] * answer->stride] > answer->chances[winner * answer->stride])
            winner = classes[i];
    answer->classes[0] = winner;
    for (size_t k = 0; k < self->schema->class_count; k++)
        answer->chances[k * answer->stride] /= total;
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    knn *self = state;
    if (!self->window->end) {
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
        return;
    }
    rf_nearest_prepare(self->nearest, block->rows);
    for (size_t r = 0; r < block->rows; r++) {
        rf_neighbours found;
        rf_nearest_find(self->nearest, block, r, &found);
        rf_answers answer = rf_answers_from(answers, r);
        vote(self, &found, &answer);
    }
}

static void describe(void *state, GString *words) {
    const knn *self = state;
    size_t held = self->window->end - self->window->first;
    if (!held) {
        g_string_append(words, RF_NOTHING_LEARNED);
        return;
    }
    g_string_append_printf(words, "The majority of the %zu nearest of %s %zu rows, by z-scores.\n",
                           MIN(held, RF_NEIGHBOURS), self->window->first ? "the latest" : "all",
                           held);
}

static void save(const void *state, rf_writer *out) {
    const knn *self = state;
    rf_window_save(self->window, out);
}

static void load(void *state, rf_reader *in) {
    knn *self = state;
    rf_window_load(self->window, self->schema, in);
}

static size_t rows_held(const void *state) {
    const knn *self = state;
    return self->window->end - self->window->first;
}

const rf_learner_kind rf_knn_kind = {
    .name = "knn",
    .summary = "The majority of the 5 nearest rows, by z-scores",
    .incremental = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .rows_held = rows_held,
};
