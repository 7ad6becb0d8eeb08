#include "engine/learning/evaluation/pairs.h"

#include <glib.h>

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

static const double Z_95 = 1.959964;

/* For each row, the share of its pairs that the scores put in the right order. The mean over either
 * side is the AUC. `totals` are the sides' weights. */
static double *placements_of(const rf_ranked_row *rows, const double *scores, size_t count,
                             const double totals[2]) {
    g_autofree uint32_t *order = g_new(uint32_t, count);
    double *placements = g_new0(double, count), below[2] = {0};
    rf_argsort(scores, count, order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0};
        do
            tied[rows[order[end]].in_class > 0] += rows[order[end]].weight;
        while (++end < count && scores[order[end]] == scores[order[first]]);
        for (size_t n = first; n < end; n++)
            placements[order[n]] = rows[order[n]].in_class > 0
                                       ? (below[0] + tied[0] / 2) / totals[0]
                                       : 1 - (below[1] + tied[1] / 2) / totals[1];
        below[0] += tied[0];
        below[1] += tied[1];
    }
    return placements;
}

rf_pairs rf_pairs_of(const rf_ranked_row *rows, size_t count) {
    rf_pairs self = {0};
    double totals[2] = {0}, squares[2] = {0};
    g_autofree double *risks = g_new(double, 2 * count + 1);
    double *sizes = risks + count;
    for (size_t r = 0; r < count; r++) {
        totals[rows[r].in_class > 0] += rows[r].weight;
        squares[rows[r].in_class > 0] += rows[r].weight * rows[r].weight;
        risks[r] = rows[r].risk;
        sizes[r] = rows[r].size;
        self.sized_rows += !isnan(sizes[r]);
    }
    if (!count || !(squares[0] > 0 && squares[1] > 0))
        return (rf_pairs){0};
    if (self.sized_rows < (double)count && !rf_fill_with_median(sizes, count))
        memset(sizes, 0, count * sizeof *sizes);
    g_autofree double *by_risk = placements_of(rows, risks, count, totals);
    g_autofree double *by_size = placements_of(rows, sizes, count, totals);
    /* Rows of unequal weight count as fewer, by Kish's rule. */
    double n[2] = {totals[0] * totals[0] / squares[0], totals[1] * totals[1] / squares[1]};
    self.weight = n[0] * n[1] / (n[0] + n[1]);
    for (size_t r = 0; r < count; r++) {
        size_t side = rows[r].in_class > 0;
        double share = rows[r].weight / totals[side], gain = by_risk[r] - by_size[r];
        self.risk_auc += (double)side * self.weight * share * by_risk[r];
        self.size_auc += (double)side * self.weight * share * by_size[r];
        self.rows[side]++;
        self.gains[side] += gain;
        self.squared_gains[side] += gain * gain;
    }
    for (size_t side = 0; side < 2; side++)
        self.spread[side] = self.weight * self.weight / n[side];
    return self;
}

void rf_pairs_add(rf_pairs *self, const rf_pairs *other) {
    self->sized_rows += other->sized_rows;
    self->weight += other->weight;
    self->risk_auc += other->risk_auc;
    self->size_auc += other->size_auc;
    for (size_t side = 0; side < 2; side++) {
        self->rows[side] += other->rows[side];
        self->spread[side] += other->spread[side];
        self->gains[side] += other->gains[side];
        self->squared_gains[side] += other->squared_gains[side];
    }
}

/* An end of Newcombe's score interval, which holds for few rows and for an AUC of 1: the θ between
 * `auc` and `limit` at which |θ − auc| = z·√V(θ), with Hanley and McNeil's V. */
static double interval_end(double auc, double limit, const double counts[2]) {
    double inside = auc, others = (counts[0] + counts[1]) / 2 - 1;
    for (int step = 0; step < 40; step++) {
        double t = (inside + limit) / 2;
        double variance =
            t * (1 - t) * (1 + others * ((1 - t) / (2 - t) + t / (1 + t))) / counts[0] / counts[1];
        *(fabs(t - auc) < Z_95 * sqrt(variance) ? &inside : &limit) = t;
    }
    return inside;
}

static rf_estimate with_interval(double auc, const double counts[2]) {
    auc = CLAMP(auc, 0, 1);
    return (rf_estimate){auc, interval_end(auc, 0, counts), interval_end(auc, 1, counts)};
}

/* DeLong's interval for the difference of two AUCs on the same rows, widened as Student's t. */
static rf_estimate gain_of(const rf_pairs *self, const double counts[2]) {
    double variance = 0;
    for (size_t side = 0; side < 2; side++) {
        double sum = self->gains[side], rows = self->rows[side];
        variance +=
            MAX(self->squared_gains[side] - sum * sum / rows, 0) / (rows - 1) / counts[side];
    }
    double margin = rf_student_95((size_t)MIN(self->rows[0], self->rows[1]) - 1) * sqrt(variance);
    double gain = (self->risk_auc - self->size_auc) / self->weight;
    return (rf_estimate){gain, gain - margin, gain + margin};
}

rf_pair_figures rf_pairs_figures(const rf_pairs *self) {
    /* The rows of one group that would give figures as sure as these. */
    double squared = self->weight * self->weight;
    double counts[2] = {squared / self->spread[0], squared / self->spread[1]};
    rf_estimate auc = with_interval(self->risk_auc / self->weight, counts), none = {NAN, NAN, NAN};
    if (self->sized_rows == 0)
        return (rf_pair_figures){auc, none, none};
    return (rf_pair_figures){auc, with_interval(self->size_auc / self->weight, counts),
                             gain_of(self, counts)};
}
