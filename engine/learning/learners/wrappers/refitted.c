/* Lets a learner that needs all its rows at once learn era by era. It keeps a bounded sample of the
 * rows, and fits anew each time that they have grown by an eighth, so the cost stays linear. */
#include "engine/learning/learners/class_weights.h"
#include "engine/learning/learners/wrappers/sample.h"

typedef struct {
    rf_learner *inner;
    rf_reservoir sample;
    uint64_t fitted_at; /* how many rows had been offered */
} refitted;

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    rf_learner_options whole = *options;
    whole.by_eras = false;
    rf_learner *inner = rf_learner_new(options->argument, schema, &whole, error);
    if (!inner)
        return NULL;
    refitted *self = g_new(refitted, 1);
    *self = (refitted){inner, rf_wrapper_sample(schema, options->seed), 0};
    return self;
}

static void destroy(void *state) {
    refitted *self = state;
    rf_learner_free(self->inner);
    rf_reservoir_clear(&self->sample);
    g_free(self);
}

static void learn(void *state, const rf_examples *examples) {
    refitted *self = state;
    rf_wrapper_offer(&self->sample, examples);
    if (self->sample.offered <= self->fitted_at + self->fitted_at / 8)
        return;
    rf_examples kept = rf_frame_examples(self->sample.kept);
    rf_learner_learn(self->inner, &kept);
    self->fitted_at = self->sample.offered;
}

/* The model stands until there is a new label to fit. */
static void forget(void *state) {
    refitted *self = state;
    rf_reservoir_empty(&self->sample);
    self->fitted_at = 0;
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    rf_learner_predict(((refitted *)state)->inner, block, answers);
}

static void describe(void *state, GString *words) {
    rf_learner *inner = ((refitted *)state)->inner;
    inner->kind->describe(inner->state, words);
}

static void save(const void *state, rf_writer *out) {
    const refitted *self = state;
    rf_reservoir_save(&self->sample, out);
    RF_WRITE(out, self->fitted_at);
    rf_learner_freeze(self->inner, out);
}

static void load(void *state, rf_reader *in) {
    refitted *self = state;
    rf_reservoir_load(&self->sample, in);
    RF_READ(in, self->fitted_at);
    rf_learner_thaw(self->inner, in);
}

const rf_learner_kind rf_refitted_kind = {
    .name = "refitted",
    .summary = "A learner of whole tables, fitted anew as the labels grow",
    .incremental = true,
    .takes_argument = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .forget = forget,
};
