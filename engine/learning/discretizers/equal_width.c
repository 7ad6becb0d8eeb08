/* Bins of one width from the least value to the greatest. Some may be empty. */
#include "engine/learning/discretizers/methods.h"

rf_bins *rf_equal_width_bins(const rf_discretizer *self, const rf_observations *sorted) {
    double low = sorted->values[0];
    double high = sorted->values[sorted->count - 1];
    /* Long doubles keep the range finite, and a cut that should be a whole number whole. */
    long double range = (long double)high - low;
    g_autofree double *cuts = g_new(double, self->bins);
    size_t count = 0;
    for (size_t i = 1; i < self->bins; i++) {
        cuts[count] = (double)(low + range * i / self->bins);
        count += cuts[count] < high;
    }
    return rf_bins_new(cuts, count);
}
