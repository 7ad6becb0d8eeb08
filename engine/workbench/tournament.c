#include "engine/workbench/tournament.h"

#include "engine/learning/numeric/statistics.h"

static const double SIGNIFICANCE = 0.05;

int rf_contest(rf_sorted_sample first, rf_sorted_sample second) {
    rf_rank_test test = rf_mann_whitney(first.values, first.count, second.values, second.count);
    if (!(test.p < SIGNIFICANCE))
        return 0;
    return 2 * test.u > (double)first.count * (double)second.count ? 1 : -1;
}

void rf_tournament(const rf_sorted_sample *samples, size_t count, bool less_is_better,
                   rf_standing *standings) {
    for (size_t i = 0; i < count; i++) {
        standings[i] = (rf_standing){0};
        for (size_t j = 0; j < i; j++) {
            int result = rf_contest(samples[i], samples[j]) * (less_is_better ? -1 : 1);
            standings[i].wins += result > 0;
            standings[j].wins += result < 0;
            standings[i].losses += result < 0;
            standings[j].losses += result > 0;
        }
    }
    for (size_t i = 0; i < count; i++)
        standings[i].ties = count - 1 - standings[i].wins - standings[i].losses;
}
