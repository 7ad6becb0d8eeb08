/* `mlp`: a perceptron with one hidden layer. */
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/networks/encoding.h"
#include "engine/learning/learners/networks/training.h"

enum { FEWEST_UNITS = 8, MOST_UNITS = 64 };

typedef struct {
    rf_encoding *encoding;
    rf_network network;
} perceptron;

static void *fit(const rf_training_set *set) {
    perceptron *self = g_new(perceptron, 1);
    self->encoding = rf_encoding_new(set);
    rf_block block = rf_frame_block(set->frame);
    g_autoptr(rf_inputs) inputs = rf_encoding_apply(self->encoding, &block);
    size_t hidden = CLAMP((set->columns + set->class_count) / 2, FEWEST_UNITS, MOST_UNITS);
    self->network = rf_network_train(set, inputs, hidden);
    return self;
}

static void release(void *model) {
    perceptron *self = model;
    rf_encoding_free(self->encoding);
    g_free(self->network.weights);
    g_free(self);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const perceptron *self = model;
    g_autoptr(rf_inputs) inputs = rf_encoding_apply(self->encoding, block);
    rf_network_score(&self->network, inputs, scores);
}

static void describe(const void *model, const rf_legend *legend, GString *words) {
    const perceptron *self = model;
    g_auto(GStrv) names = rf_encoding_names(self->encoding, legend);
    g_string_append_printf(words, "%zu hidden units, on measures in standard deviations.\n",
                           self->network.hidden);
    rf_network_describe(&self->network, names, legend, words);
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const perceptron *self = model;
    rf_encoding_freeze(self->encoding, out);
    rf_network_freeze(&self->network, out);
}

static void *thaw(const rf_legend *legend, G_GNUC_UNUSED const rf_learner_options *options,
                  rf_reader *in) {
    perceptron *self = g_new(perceptron, 1);
    self->encoding = rf_encoding_thaw(legend->schema, in);
    self->network = rf_network_thaw(rf_encoding_width(self->encoding), legend->class_count, in);
    return self;
}

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    static const rf_method method = {fit, release, score, true, describe, NULL, freeze, thaw, NULL};
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_mlp_kind = {
    .name = "mlp",
    .summary = "a neural network with one hidden layer",
    .create = create,
    RF_FITTED_CALLS,
};
