/* Bins of equal weight, as nearly as can be when equal values stay together. None is empty. */
#include "engine/learning/discretizers/methods.h"

/* A value that is too common for one bin fills just one, and the rest share the other bins. This
 * is the s for which Σ min(weight, s) = bins · s. There are more values than bins. */
static double share_of_a_bin(const double *weights, size_t count, size_t bins) {
    double share = INFINITY;
    for (;;) {
        double light = 0;
        size_t heavy = 0;
        for (size_t i = 0; i < count; i++) {
            heavy += weights[i] > share;
            light += weights[i] > share ? 0 : weights[i];
        }
        if (heavy >= bins || light / (double)(bins - heavy) >= share)
            return share;
        share = light / (double)(bins - heavy);
    }
}

rf_bins *rf_equal_frequency_bins(const rf_discretizer *self, const rf_observations *sorted) {
    g_autofree double *values = g_new(double, sorted->count);
    g_autofree double *weights = g_new0(double, sorted->count);
    size_t distinct = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        if (i == 0 || sorted->values[i] > sorted->values[i - 1])
            values[distinct++] = sorted->values[i];
        weights[distinct - 1] += sorted->weights[i];
    }
    bool crowded = distinct > self->bins;
    double share = crowded ? share_of_a_bin(weights, distinct, self->bins) : 1;

    /* Laid end to end, each value goes to the bin in which its middle falls. */
    g_autofree double *cuts = g_new(double, distinct);
    size_t count = 0;
    double position = 0;
    double last_bin = 0;
    for (size_t i = 0; i < distinct; i++) {
        double length = crowded ? fmin(weights[i] / share, 1) : 1;
        double bin = fmin(floor(position + length / 2), (double)self->bins - 1);
        if (i && bin > last_bin)
            cuts[count++] = rf_cut_between(values[i - 1], values[i]);
        position += length;
        last_bin = bin;
    }
    return rf_bins_new(cuts, count);
}
