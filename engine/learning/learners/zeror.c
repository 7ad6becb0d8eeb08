/* The most frequent class. Its chances are the classes' shares of the rows. */
#include "engine/learning/learners/class_weights.h"

typedef struct {
    const rf_schema *schema;
    rf_class_weights classes;
} zeror;

static void *create(const rf_schema *schema, G_GNUC_UNUSED const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    zeror *self = g_new0(zeror, 1);
    self->schema = schema;
    return self;
}

static void learn(void *state, const rf_examples *examples) {
    zeror *self = state;
    rf_class_weights_add(&self->classes, examples);
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const zeror *self = state;
    if (!self->classes.count) {
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
        return;
    }
    rf_class heaviest = rf_heaviest_class(self->classes.of, self->classes.count);
    for (size_t r = 0; r < block->rows; r++)
        answers->classes[r] = heaviest;
    for (size_t k = 0; k < self->schema->class_count; k++) {
        double share = self->classes.of[k] / self->classes.total;
        for (size_t r = 0; r < block->rows; r++)
            answers->chances[k * answers->stride + r] = share;
    }
}

static void describe(void *state, GString *words) {
    const zeror *self = state;
    if (!self->classes.count) {
        g_string_append(words, RF_NOTHING_LEARNED);
        return;
    }
    rf_class heaviest = rf_heaviest_class(self->classes.of, self->classes.count);
    g_string_append_printf(words, "Always %s, the class of %.10g of %.10g rows.\n",
                           rf_names_get(self->schema->classes, heaviest),
                           self->classes.of[heaviest], self->classes.total);
}

static void save(const void *state, rf_writer *out) {
    const zeror *self = state;
    rf_class_weights_save(&self->classes, out);
}

static void load(void *state, rf_reader *in) {
    zeror *self = state;
    rf_class_weights_load(&self->classes, self->schema, in);
}

const rf_learner_kind rf_zeror_kind = {
    .name = "zeror",
    .summary = "The most frequent class: the floor for all others",
    .incremental = true,
    .create = create,
    .destroy = g_free,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
};
