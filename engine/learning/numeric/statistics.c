#include "engine/learning/numeric/statistics.h"

#include <glib.h>
#include <stdbool.h>

#include "engine/learning/numeric/sort.h"

enum { MOST_FOR_EXACT_TEST = 8 };

double rf_sum(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

double rf_mean(const double *values, size_t count) {
    return count ? rf_sum(values, count) / (double)count : NAN;
}

double rf_variance(const double *values, size_t count) {
    double mean = rf_mean(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? squares / (double)(count - 1) : NAN;
}

double rf_quantile(const double *sorted, size_t count, double share) {
    if (!count)
        return NAN;
    double place = share * (double)(count - 1);
    size_t low = (size_t)place;
    if (low + 1 >= count || sorted[low] == sorted[low + 1])
        return sorted[MIN(low, count - 1)];
    double part = place - (double)low;
    return sorted[low] * (1 - part) + sorted[low + 1] * part;
}

double rf_median(const double *values, size_t count) {
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    rf_sort(sorted, count);
    return rf_quantile(sorted, count, 0.5);
}

double rf_entropy(const double *weights, size_t count) {
    double total = rf_sum(weights, count);
    double entropy = 0;
    for (size_t i = 0; i < count && total > 0; i++)
        entropy -= rf_x_log2_x(weights[i] / total);
    return entropy;
}

/* P(U ≤ u) with no ties. U's generating function is Π (1 − qⁿ⁺ⁱ)/(1 − qⁱ) · i/(n + i), i = 1…m. */
static double exact_tail(size_t m, size_t n, size_t u) {
    g_autofree double *chances = g_new0(double, u + 1);
    chances[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t k = u; k >= n + i; k--)
            chances[k] -= chances[k - n - i];
        for (size_t k = i; k <= u; k++)
            chances[k] += chances[k - i];
        for (size_t k = 0; k <= u; k++)
            chances[k] *= (double)i / (double)(n + i);
    }
    return rf_sum(chances, u + 1);
}

rf_rank_test rf_mann_whitney(const double *first, size_t first_count, const double *second,
                             size_t second_count) {
    if (!first_count || !second_count)
        return (rf_rank_test){NAN, NAN};
    double u = 0;
    double ties = 0; /* Σ t³ − t over the groups of equal values */
    for (size_t i = 0, j = 0; i < first_count || j < second_count;) {
        bool from_first = j == second_count || (i < first_count && first[i] < second[j]);
        double value = from_first ? first[i] : second[j];
        size_t first_below = i;
        size_t second_below = j;
        while (i < first_count && first[i] == value)
            i++;
        while (j < second_count && second[j] == value)
            j++;
        u += (double)(i - first_below) * (double)(second_below + j) / 2;
        double tied = (double)(i - first_below + j - second_below);
        ties += tied * tied * tied - tied;
    }
    size_t fewer = MIN(first_count, second_count);
    size_t more = MAX(first_count, second_count);
    double pairs = (double)fewer * (double)more;
    double lesser = fmin(u, pairs - u);
    if (fewer <= MOST_FOR_EXACT_TEST && ties == 0)
        return (rf_rank_test){u, fmin(1, 2 * exact_tail(fewer, more, (size_t)lesser))};
    double n = (double)(fewer + more);
    double variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));
    double z = variance > 0 ? (lesser + 0.5 - pairs / 2) / sqrt(variance) : 0;
    return (rf_rank_test){u, fmin(1, 2 * rf_normal_below(z))};
}
