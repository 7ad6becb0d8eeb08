#include "engine/learning/learners/networks/training.h"

#include "engine/learning/numeric/minimize.h"
#include "engine/learning/numeric/random.h"

enum { HELD_OUT_ONE_IN = 4, FEWEST_HELD_OUT = 10, TRIAL_PASSES = 40, FINAL_PASSES = 80 };
enum { SHUFFLE_STREAM = 1, START_STREAM };
enum { DECAY_FACTOR = 5, MOST_STEPS = 4 };

static const double FIRST_DECAY = 10;
static const double DECAY_OF_FEW_ROWS = 0.08;
static const double TOLERANCE = 1e-4;

/* Weaker decays are tried until one's held-out loss is this many times the least so far. */
static const double OVERFITTED = 1.01;

/* A stronger decay than the first can silence the network, so it must gain more than luck would. */
static const double CLEARLY_BETTER = 0.9;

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
static rf_network untrained(const rf_training_set *set, size_t width, size_t hidden) {
    rf_network self = {width, hidden, set->class_count, NULL};
    self.weights = g_new0(double, rf_network_size(&self));
    rf_random random = {set->options->seed, START_STREAM, 0};
    for (size_t i = 0; i < rf_network_top(&self); i++)
        self.weights[i] = (2 * rf_random_unit(&random) - 1) * sqrt(3.0 / (width + 1));
    return self;
}

typedef struct {
    const rf_training_set *set;
    const rf_drill *taught, *held_out;
    rf_network *best;
    double loss, decay; /* of the best */
} search;

/* Trains afresh, and keeps the result if its held-out loss, which it returns, is below `bar`. */
static double try_decay(search *self, double decay, double bar) {
    rf_network trial = untrained(self->set, self->best->width, self->best->hidden);
    improve(&trial, self->taught, decay, TRIAL_PASSES);
    double loss = rf_network_loss(&trial, self->held_out, NULL);
    if (loss < bar) {
        self->loss = loss;
        self->decay = decay;
        memcpy(self->best->weights, trial.weights, rf_network_size(&trial) * sizeof(double));
    }
    g_free(trial.weights);
    return loss;
}

static double find_decay(search *self) {
    double decay = FIRST_DECAY;
    for (size_t step = 0; step <= MOST_STEPS; step++, decay /= DECAY_FACTOR) {
        double least = self->loss;
        if (try_decay(self, decay, least) > OVERFITTED * least)
            break;
    }
    decay = FIRST_DECAY;
    for (size_t step = 0; step < MOST_STEPS && self->decay == decay; step++) {
        decay *= DECAY_FACTOR;
        try_decay(self, decay, CLEARLY_BETTER * self->loss);
    }
    return self->decay;
}

rf_network rf_network_train(const rf_training_set *set, const rf_inputs *inputs, size_t hidden) {
    g_autofree uint32_t *rows = g_new(uint32_t, set->rows);
    for (size_t r = 0; r < set->rows; r++)
        rows[r] = r;
    rf_random_shuffle(&(rf_random){set->options->seed, SHUFFLE_STREAM, 0}, rows, set->rows);
    rf_network network = untrained(set, inputs->width, hidden);
    double decay = DECAY_OF_FEW_ROWS;
    size_t held = set->rows / HELD_OUT_ONE_IN;
    if (held >= FEWEST_HELD_OUT) {
        g_autoptr(rf_drill) held_out = rf_drill_new(set, inputs, rows, held);
        g_autoptr(rf_drill) taught = rf_drill_new(set, inputs, rows + held, set->rows - held);
        decay = find_decay(&(search){set, taught, held_out, &network, INFINITY, FIRST_DECAY});
    }
    g_autoptr(rf_drill) all = rf_drill_new(set, inputs, rows, set->rows);
    improve(&network, all, decay, FINAL_PASSES);
    return network;
}
