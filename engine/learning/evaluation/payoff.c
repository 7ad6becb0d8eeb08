#include "engine/learning/evaluation/payoff.h"

#include <glib.h>

#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

double rf_exact_auc(const double *merits, const double *hits, size_t count) {
    size_t hit_count = (size_t)rf_sum(hits, count), others = count - hit_count;
    if (!hit_count || !others)
        return NAN;
    size_t next[] = {hit_count, 0};
    g_autofree double *parted = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        parted[next[hits[i] != 0]++] = merits[i];
    rf_sort(parted, hit_count);
    rf_sort(parted + hit_count, others);
    return rf_mann_whitney(parted, hit_count, parted + hit_count, others).u / hit_count / others;
}

double rf_gained_within(const double *merits, const double *gains, const double *costs,
                        size_t count, double budget) {
    g_autofree uint32_t *order = g_new(uint32_t, count + 1);
    rf_argsort(merits, count, order);
    double total = 0;
    for (size_t left = count; left && budget > 0;) {
        double merit = merits[order[left - 1]], cost = 0, gain = 0;
        for (; left && merits[order[left - 1]] == merit; left--) {
            cost += costs ? costs[order[left - 1]] : 1;
            gain += gains[order[left - 1]];
        }
        total += cost > budget ? gain * budget / cost : gain;
        budget -= cost;
    }
    return total;
}

bool rf_fill_with_median(double *values, size_t count) {
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    double median = rf_quantile(sorted, rf_sort(sorted, count), 0.5);
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? median : values[i];
    return !isnan(median);
}
