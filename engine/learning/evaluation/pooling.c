#include "engine/learning/evaluation/pooling.h"

#include <glib.h>
#include <math.h>

enum { FEWEST_TO_SHOW_A_SPREAD = 4 };

static const double NORMAL_95 = 1.95996;

/* Kish's count of independent defects. Those of one module go together, and the parts of one that
 * is shared among modules count no more than it does. */
static double independent_defects(const rf_hits *outcomes, size_t count, double defects) {
    double squares = 0;
    for (const rf_hits *hits = outcomes; hits < outcomes + count; hits++)
        for (const rf_hit *hit = hits->items; hit < hits->items + hits->count; hit++)
            squares += hit->weight * hit->weight * hit->count * MAX(hit->count, 1);
    return defects * defects / squares;
}

static rf_estimate wilson(double share, double trials) {
    double pull = NORMAL_95 * NORMAL_95 / trials;
    double centre = (share + pull / 2) / (1 + pull);
    double margin = sqrt(pull * MAX(share * (1 - share), 0) + pull * pull / 4) / (1 + pull);
    return (rf_estimate){share, MAX(centre - margin, 0), MIN(centre + margin, 1)};
}

rf_estimate rf_pooled_share(const rf_hits *outcomes, size_t count, rf_scale scale, double share) {
    g_autofree double *found = g_new(double, count + 1);
    g_autofree double *defects = g_new(double, count + 1);
    double all_found = 0, all_defects = 0;
    size_t periods = 0;
    for (size_t i = 0; i < count; i++) {
        all_found += found[i] = rf_hits_within(outcomes[i], scale, share);
        all_defects += defects[i] = rf_hits_defects(outcomes[i]);
        periods += defects[i] > 0;
    }
    if (all_defects == 0)
        return (rf_estimate){NAN, NAN, NAN};
    double ratio = all_found / all_defects, squares = 0;
    double trials = independent_defects(outcomes, count, all_defects);
    for (size_t i = 0; i < count; i++)
        squares += (found[i] - ratio * defects[i]) * (found[i] - ratio * defects[i]);
    /* If the periods differ more than independent defects would, there are fewer trials in effect.
     * This is Korn and Graubard's interval for a ratio in a clustered sample. */
    if (periods >= FEWEST_TO_SHOW_A_SPREAD && squares > 1e-12) {
        double widening = rf_student_95(periods - 1) / NORMAL_95;
        double variance = squares * periods / (periods - 1) / (all_defects * all_defects);
        trials = MIN(trials, ratio * (1 - ratio) / (variance * widening * widening));
    }
    return wilson(ratio, trials);
}
