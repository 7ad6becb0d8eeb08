#include "engine/learning/numeric/interval.h"

#include <glib.h>

#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

double rf_student_95(size_t freedom) {
    static const double FEW[] = {NAN, 12.706, 4.303, 3.182};
    if (freedom < G_N_ELEMENTS(FEW))
        return FEW[freedom];
    /* The Cornish-Fisher expansion about the normal quantile. */
    double x = 1.0 / freedom;
    return 1.95996 + x * (2.37227 + x * (2.82250 + x * (2.55585 + x * 1.58953)));
}

rf_estimate rf_estimate_mean(const double *values, size_t count) {
    g_autofree double *known = g_memdup2(values, count * sizeof *values);
    count = rf_sort(known, count);
    double mean = rf_mean(known, count);
    double margin =
        count ? rf_student_95(count - 1) * sqrt(rf_variance(known, count) / count) : NAN;
    return (rf_estimate){mean, mean - margin, mean + margin};
}
