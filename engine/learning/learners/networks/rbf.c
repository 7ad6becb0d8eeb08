/* `rbf`: Gaussian bases on each class's clusters, and logistic regression on what they give
 * (after Moody and Darken, 1989). */
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/networks/clusters.h"
#include "engine/learning/learners/networks/encoding.h"
#include "engine/learning/learners/networks/training.h"
#include "engine/learning/numeric/elementary.h"

enum { MOST_BASES_A_CLASS = 8, MOST_BASES = RF_MAX_CLASSES, CLUSTER_STREAM = 3 };

/* The output of a basis at its centre. With 1, the decay would hold the regression too tight. */
static const float PEAK = 4;

typedef struct {
    rf_encoding *encoding;
    size_t width, count;
    rf_cluster bases[MOST_BASES];
    rf_class classes[MOST_BASES]; /* whose rows made each */
    rf_network network;
} radial;

static void add_bases(radial *self, const rf_training_set *set, const rf_inputs *inputs,
                      size_t class, rf_random *random) {
    g_autofree uint32_t *rows = g_new(uint32_t, set->rows);
    g_autofree double *weights = g_new(double, set->rows);
    size_t count = 0;
    for (size_t r = 0; r < set->rows; r++) {
        rows[count] = r;
        weights[count] = set->weights[r];
        count += set->classes[r] == class;
    }
    g_autoptr(rf_inputs) own = rf_inputs_pick(inputs, rows, count);
    size_t most = CLAMP((size_t)sqrt(count / 2.0), 2, MOST_BASES_A_CLASS);
    size_t found = rf_find_clusters(own, weights, MIN(most, MOST_BASES / set->class_count), random,
                                    self->bases + self->count);
    for (size_t i = 0; i < found; i++)
        self->classes[self->count++] = class;
}

/* A cluster of few or equal rows says little of its width, so each goes half way to the mean. */
static void pool_variances(radial *self, const rf_training_set *set) {
    double mean = 0;
    for (size_t b = 0; b < self->count; b++)
        mean += self->bases[b].variance * self->bases[b].weight / set->weight;
    for (size_t b = 0; b < self->count; b++)
        self->bases[b].variance = MAX((self->bases[b].variance + mean) / 2, 0.1);
}

/* Replaces squared distances d² with PEAK·exp(−d²/2σ²). */
RF_VECTORISED static void respond(float *distances, double variance) {
    float rate = (float)(-0.5 / variance);
    for (size_t r = 0; r < RF_TILE_ROWS; r++)
        distances[r] = PEAK * rf_expf(MAX(rate * distances[r], -30));
}

static rf_inputs *responses_to(const radial *self, const rf_inputs *inputs) {
    rf_inputs *responses = rf_inputs_new(inputs->rows, self->count);
    for (size_t tile = 0; tile < inputs->tiles; tile++)
        for (size_t b = 0; b < self->count; b++) {
            float *strip = rf_inputs_tile(responses, tile)[b];
            rf_cluster_distances(&self->bases[b], inputs, tile, strip);
            respond(strip, self->bases[b].variance);
        }
    return responses;
}

static void *fit(const rf_training_set *set) {
    radial *self = g_new0(radial, 1);
    self->encoding = rf_encoding_new(set);
    rf_block block = rf_frame_block(set->frame);
    g_autoptr(rf_inputs) inputs = rf_encoding_apply(self->encoding, &block);
    self->width = inputs->width;
    rf_random random = {set->options->seed, CLUSTER_STREAM, 0};
    for (size_t k = 0; k < set->class_count; k++)
        add_bases(self, set, inputs, k, &random);
    pool_variances(self, set);
    g_autoptr(rf_inputs) responses = responses_to(self, inputs);
    self->network = rf_network_train(set, responses, 0);
    return self;
}

static void release(void *model) {
    radial *self = model;
    rf_encoding_free(self->encoding);
    for (size_t b = 0; b < self->count; b++)
        g_free(self->bases[b].centre);
    g_free(self->network.weights);
    g_free(self);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const radial *self = model;
    g_autoptr(rf_inputs) inputs = rf_encoding_apply(self->encoding, block);
    g_autoptr(rf_inputs) responses = responses_to(self, inputs);
    rf_network_score(&self->network, responses, scores);
}

static void describe(const void *model, const rf_legend *legend, GString *words) {
    const radial *self = model;
    g_auto(GStrv) inputs = rf_encoding_names(self->encoding, legend);
    g_auto(GStrv) names = g_new0(char *, self->count + 1);
    g_string_append_printf(words, "%zu Gaussian bases, on measures in standard deviations.\n",
                           self->count);
    for (size_t b = 0; b < self->count; b++) {
        const rf_cluster *basis = &self->bases[b];
        names[b] = g_strdup_printf("basis%zu", b + 1);
        g_string_append_printf(words, "%s: %.0f %s rows, width %.3f", names[b], basis->weight,
                               rf_legend_class(legend, self->classes[b]), sqrt(basis->variance));
        for (size_t i = 0; i < self->width; i++)
            g_string_append_printf(words, "%s %s %.2f", i ? "," : ", at", inputs[i],
                                   basis->centre[i]);
        g_string_append_c(words, '\n');
    }
    rf_network_describe(&self->network, names, legend, words);
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const radial *self = model;
    rf_encoding_freeze(self->encoding, out);
    rf_write_count(out, self->count);
    for (size_t b = 0; b < self->count; b++) {
        rf_write_count(out, self->classes[b]);
        RF_WRITE(out, self->bases[b].weight);
        RF_WRITE(out, self->bases[b].variance);
        RF_WRITE_ARRAY(out, self->bases[b].centre, self->width);
    }
    rf_network_freeze(&self->network, out);
}

static void *thaw(const rf_legend *legend, G_GNUC_UNUSED const rf_learner_options *options,
                  rf_reader *in) {
    radial *self = g_new0(radial, 1);
    self->encoding = rf_encoding_thaw(legend->schema, in);
    self->width = rf_encoding_width(self->encoding);
    self->count = rf_read_below(in, MOST_BASES + 1);
    for (size_t b = 0; b < self->count; b++) {
        self->classes[b] = rf_read_below(in, legend->class_count);
        RF_READ(in, self->bases[b].weight);
        RF_READ(in, self->bases[b].variance);
        self->bases[b].centre = rf_read_copy(in, self->width, sizeof(float));
    }
    self->network = rf_network_thaw(self->count, legend->class_count, in);
    return self;
}

/* The centre of a cluster of one row is that row. */
static size_t rows_held(const void *model) {
    const radial *self = model;
    size_t count = 0;
    for (size_t b = 0; b < self->count; b++)
        count += self->bases[b].weight < 2;
    return count;
}

static void *create(const rf_schema *schema, const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    static const rf_method method = {fit,  release, score, true,     describe,
                                     NULL, freeze,  thaw,  rows_held};
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_rbf_kind = {
    .name = "rbf",
    .summary = "logistic regression on Gaussians around each class's clusters",
    .create = create,
    RF_FITTED_CALLS,
};
