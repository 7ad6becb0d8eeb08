#include "engine/learners/networks/training.h"

#include "engine/numeric/minimize.h"
#include "engine/numeric/random.h"

enum { HELD_OUT_ONE_IN = 4, FEWEST_HELD_OUT = 10, TRIAL_PASSES = 40, FINAL_PASSES = 80 };
enum { SHUFFLE_STREAM = 1, START_STREAM };

static const double DECAYS[] = {10, 2, 0.4, 0.08, 0.016};
static const double TOLERANCE = 1e-4;

/* The search ends at a decay whose held-out loss is this many times the least so far. */
static const double OVERFITTED = 1.01;

typedef struct {
    rf_network network;
    const rf_drill *drill;
    double decay;
} problem;

static double evaluate(void *context, const double *point, double *gradient) {
    const problem *self = context;
    rf_network network = self->network;
    network.weights = (double *)point;
    size_t top = rf_network_top(&network);
    size_t top_width = rf_network_top_width(&network);
    double penalty = 0;
    for (size_t i = 0; i < rf_network_size(&network); i++)
        gradient[i] = self->decay * point[i];
    /* The classes' biases are free, so that a network that finds nothing gives their shares. */
    for (size_t k = 0; k < network.class_count; k++)
        gradient[top + k * (top_width + 1) + top_width] = 0;
    for (size_t i = 0; i < rf_network_size(&network); i++)
        penalty += gradient[i] * point[i] / 2;
    return penalty + rf_network_loss(&network, self->drill, gradient);
}

static void improve(const rf_network *network, const rf_drill *drill, double decay, size_t passes) {
    problem context = {*network, drill, decay};
    rf_minimize(&(rf_objective){evaluate, &context, rf_network_size(network)}, network->weights,
                passes, TOLERANCE);
}

/* Weights of variance 1/width into the hidden units, which makes them differ. */
static rf_network untrained(const rf_lesson *lesson, size_t width, size_t hidden) {
    rf_network self = {width, hidden, lesson->class_count, NULL};
    self.weights = g_new0(double, rf_network_size(&self));
    rf_random random = {lesson->options->seed, START_STREAM, 0};
    for (size_t i = 0; i < rf_network_top(&self); i++)
        self.weights[i] = (2 * rf_random_unit(&random) - 1) * sqrt(3.0 / (width + 1));
    return self;
}

/* Replaces the network with the one that does best on the held-out rows, and returns its decay. */
static double try_decays(rf_network *best, const rf_lesson *lesson, const rf_drill *taught,
                         const rf_drill *held_out) {
    double least = INFINITY;
    double best_decay = DECAYS[0];
    for (size_t i = 0; i < G_N_ELEMENTS(DECAYS); i++) {
        rf_network trial = untrained(lesson, best->width, best->hidden);
        g_autofree double *weights = trial.weights;
        improve(&trial, taught, DECAYS[i], TRIAL_PASSES);
        double loss = rf_network_loss(&trial, held_out, NULL);
        if (loss > OVERFITTED * least)
            break;
        if (loss < least) {
            least = loss;
            best_decay = DECAYS[i];
            memcpy(best->weights, weights, rf_network_size(best) * sizeof *weights);
        }
    }
    return best_decay;
}

rf_network rf_network_train(const rf_lesson *lesson, const rf_inputs *inputs, size_t hidden) {
    g_autofree uint32_t *rows = g_new(uint32_t, lesson->rows);
    for (size_t r = 0; r < lesson->rows; r++)
        rows[r] = r;
    rf_random_shuffle(&(rf_random){lesson->options->seed, SHUFFLE_STREAM, 0}, rows, lesson->rows);
    rf_network network = untrained(lesson, inputs->width, hidden);
    double decay = DECAYS[G_N_ELEMENTS(DECAYS) - 2];
    size_t held = lesson->rows / HELD_OUT_ONE_IN;
    if (held >= FEWEST_HELD_OUT) {
        g_autoptr(rf_drill) held_out = rf_drill_new(lesson, inputs, rows, held);
        g_autoptr(rf_drill) taught = rf_drill_new(lesson, inputs, rows + held, lesson->rows - held);
        decay = try_decays(&network, lesson, taught, held_out);
    }
    g_autoptr(rf_drill) all = rf_drill_new(lesson, inputs, rows, lesson->rows);
    improve(&network, all, decay, FINAL_PASSES);
    return network;
}
