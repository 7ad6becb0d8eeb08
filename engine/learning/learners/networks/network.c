#include "engine/learning/learners/networks/network.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/statistics.h"

enum { LANES = 8, VECTORS = RF_TILE_ROWS / LANES };
enum { TARGET_CLASS, TARGET_WEIGHT, TARGET_WIDTH };

rf_drill *rf_drill_new(const rf_training_set *set, const rf_inputs *inputs, const uint32_t *rows,
                       size_t count) {
    rf_drill *self = g_new(rf_drill, 1);
    *self = (rf_drill){rf_inputs_pick(inputs, rows, count), rf_inputs_new(count, TARGET_WIDTH)};
    for (size_t r = 0; r < count; r++) {
        *rf_inputs_at(self->targets, r, TARGET_CLASS) = set->classes[rows[r]];
        *rf_inputs_at(self->targets, r, TARGET_WEIGHT) = (float)set->weights[rows[r]];
    }
    return self;
}

void rf_drill_free(rf_drill *self) {
    if (!self)
        return;
    rf_inputs_free(self->inputs);
    rf_inputs_free(self->targets);
    g_free(self);
}

/* One pass over some tiles, in single precision. */
typedef struct {
    const rf_network *network;
    float *weights;
    rf_strip *hidden, *logits;
    rf_f32x8 *slopes; /* the gradient, as a sum for each lane */
} pass;

static pass begin_pass(const rf_network *network) {
    size_t size = rf_network_size(network);
    size_t strips = network->hidden + network->class_count;
    rf_strip *room = g_aligned_alloc0(strips + size / VECTORS + 1, sizeof(rf_strip), 64);
    pass self = {network, g_new(float, size), room, room + network->hidden,
                 (rf_f32x8 *)(room + strips)};
    for (size_t i = 0; i < size; i++)
        self.weights[i] = fabs(network->weights[i]) < 1e-10 ? 0 : (float)network->weights[i];
    return self;
}

static void end_pass(pass *self) {
    g_free(self->weights);
    g_aligned_free(self->hidden);
}

/* sums = start + Σ weights[i·step]·inputs[i] */
RF_INLINE void combine(float *sums, float start, const float *weights, size_t step,
                       rf_strip *inputs, size_t width) {
    rf_f32x8 held[VECTORS];
    for (size_t v = 0; v < VECTORS; v++)
        held[v] = (rf_f32x8){0} + start;
    for (size_t i = 0; i < width; i++)
        for (size_t v = 0; v < VECTORS; v++)
            held[v] += weights[i * step] * ((const rf_f32x8 *)inputs[i])[v];
    for (size_t v = 0; v < VECTORS; v++)
        ((rf_f32x8 *)sums)[v] = held[v];
}

RF_INLINE void apply_layer(rf_strip *sums, size_t units, const float *weights, rf_strip *inputs,
                           size_t width) {
    for (size_t u = 0; u < units; u++, weights += width + 1)
        combine(sums[u], weights[width], weights, 1, inputs, width);
}

RF_VECTORISED static void go_forward(const pass *self, rf_strip *inputs) {
    const rf_network *network = self->network;
    apply_layer(self->hidden, network->hidden, self->weights, inputs, network->width);
    for (size_t u = 0; u < network->hidden; u++) {
        float *unit = self->hidden[u];
        for (size_t r = 0; r < RF_TILE_ROWS; r++)
            unit[r] = 1 - 2 / (1 + rf_expf(2 * unit[r]));
    }
    apply_layer(self->logits, network->class_count, self->weights + rf_network_top(network),
                network->hidden ? self->hidden : inputs, rf_network_top_width(network));
}

/* Adds each row's loss to `losses`, and replaces the logits with its derivatives by them. */
RF_VECTORISED static void compare(const pass *self, rf_strip *targets, double *restrict losses) {
    size_t class_count = self->network->class_count;
    const float *classes = targets[TARGET_CLASS];
    const float *weights = targets[TARGET_WEIGHT];
    rf_strip *restrict logits = self->logits;
    rf_strip greatest;
    rf_strip own = {0};
    rf_strip sum = {0};
    memcpy(greatest, logits[0], sizeof greatest);
    for (size_t k = 1; k < class_count; k++)
        for (size_t r = 0; r < RF_TILE_ROWS; r++)
            greatest[r] = MAX(greatest[r], logits[k][r]);
    for (size_t k = 0; k < class_count; k++)
        for (size_t r = 0; r < RF_TILE_ROWS; r++) {
            float logit = logits[k][r] - greatest[r];
            own[r] += classes[r] == (float)k ? logit : 0;
            /* The floor keeps later products from becoming subnormal, which is slow. */
            logits[k][r] = rf_expf(MAX(logit, -30));
            sum[r] += logits[k][r];
        }
    for (size_t r = 0; r < RF_TILE_ROWS; r++) {
        losses[r] += weights[r] * (rf_logf(sum[r]) - own[r]);
        sum[r] = weights[r] / sum[r];
    }
    for (size_t k = 0; k < class_count; k++)
        for (size_t r = 0; r < RF_TILE_ROWS; r++)
            logits[k][r] = logits[k][r] * sum[r] - (classes[r] == (float)k ? weights[r] : 0);
}

RF_INLINE rf_f32x8 sum_of_vectors(const rf_f32x8 *v) {
    G_STATIC_ASSERT(VECTORS == 8);
    return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
}

/* Adds the derivatives by one unit's weights, given those by its sum. */
RF_INLINE void add_slopes(rf_f32x8 *slopes, const float *errors, rf_strip *inputs, size_t width) {
    rf_f32x8 held[VECTORS];
    for (size_t v = 0; v < VECTORS; v++)
        held[v] = ((const rf_f32x8 *)errors)[v];
    for (size_t i = 0; i < width; i++) {
        rf_f32x8 products[VECTORS];
        for (size_t v = 0; v < VECTORS; v++)
            products[v] = held[v] * ((const rf_f32x8 *)inputs[i])[v];
        slopes[i] += sum_of_vectors(products);
    }
    slopes[width] += sum_of_vectors(held);
}

RF_VECTORISED static void go_back(const pass *self, rf_strip *inputs) {
    const rf_network *network = self->network;
    size_t top = rf_network_top(network);
    size_t top_width = rf_network_top_width(network);
    for (size_t k = 0; k < network->class_count; k++)
        add_slopes(self->slopes + top + k * (top_width + 1), self->logits[k],
                   network->hidden ? self->hidden : inputs, top_width);
    for (size_t u = 0; u < network->hidden; u++) {
        _Alignas(64) rf_strip errors;
        combine(errors, 0, self->weights + top + u, top_width + 1, self->logits,
                network->class_count);
        for (size_t r = 0; r < RF_TILE_ROWS; r++)
            errors[r] *= 1 - self->hidden[u][r] * self->hidden[u][r];
        add_slopes(self->slopes + u * (network->width + 1), errors, inputs, network->width);
    }
}

void rf_network_score(const rf_network *self, const rf_inputs *inputs, double *scores) {
    pass forward = begin_pass(self);
    for (size_t r = 0; r < inputs->rows; r++) {
        if (r % RF_TILE_ROWS == 0)
            go_forward(&forward, rf_inputs_tile(inputs, r / RF_TILE_ROWS));
        for (size_t k = 0; k < self->class_count; k++)
            scores[r * self->class_count + k] = forward.logits[k][r % RF_TILE_ROWS];
    }
    end_pass(&forward);
}

double rf_network_loss(const rf_network *self, const rf_drill *drill, double *gradient) {
    pass both = begin_pass(self);
    double losses[RF_TILE_ROWS] = {0};
    for (size_t tile = 0; tile < drill->inputs->tiles; tile++) {
        go_forward(&both, rf_inputs_tile(drill->inputs, tile));
        compare(&both, rf_inputs_tile(drill->targets, tile), losses);
        if (gradient)
            go_back(&both, rf_inputs_tile(drill->inputs, tile));
    }
    for (size_t i = 0; gradient && i < rf_network_size(self); i++)
        for (size_t lane = 0; lane < LANES; lane++)
            gradient[i] += both.slopes[i][lane];
    end_pass(&both);
    return rf_sum(losses, RF_TILE_ROWS);
}

/* With no names, the inputs are the hidden units. */
static void describe_sum(const double *weights, size_t width, char **names, GString *words) {
    g_string_append_printf(words, "%.3f", weights[width]);
    for (size_t i = 0; i < width; i++) {
        g_string_append_printf(words, " %c %.3f ", weights[i] < 0 ? '-' : '+', fabs(weights[i]));
        if (names)
            g_string_append(words, names[i]);
        else
            g_string_append_printf(words, "unit%zu", i + 1);
    }
}

void rf_network_describe(const rf_network *self, char **input_names, const rf_legend *legend,
                         GString *words) {
    for (size_t u = 0; u < self->hidden; u++) {
        g_string_append_printf(words, "unit%zu = tanh(", u + 1);
        describe_sum(self->weights + u * (self->width + 1), self->width, input_names, words);
        g_string_append(words, ")\n");
    }
    size_t width = rf_network_top_width(self);
    for (size_t k = 0; k < self->class_count; k++) {
        g_string_append_printf(words, "P(%s) ~ exp(", rf_legend_class(legend, k));
        describe_sum(self->weights + rf_network_top(self) + k * (width + 1), width,
                     self->hidden ? NULL : input_names, words);
        g_string_append(words, ")\n");
    }
}

void rf_network_freeze(const rf_network *self, rf_writer *out) {
    rf_write_count(out, self->hidden);
    RF_WRITE_ARRAY(out, self->weights, rf_network_size(self));
}

rf_network rf_network_thaw(size_t width, size_t class_count, rf_reader *in) {
    rf_network self = {width, rf_read_count(in, sizeof(double)), class_count, NULL};
    self.weights = rf_read_copy(in, rf_network_size(&self), sizeof(double));
    return self;
}
