#include "engine/learning/evaluation/hits.h"

#include <glib.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/ranks.h"
#include "engine/learning/numeric/sort.h"

enum { MOST_NEWTON_STEPS = 12 };

/* The rows from the highest key down. A NAN comes last. */
typedef struct {
    size_t rows;
    double *keys; /* negated */
    uint32_t *order;
} descent;

static descent descend(const double *keys, size_t rows) {
    descent self = {rows, g_new(double, rows + 1), g_new(uint32_t, rows + 1)};
    for (size_t r = 0; r < rows; r++)
        self.keys[r] = isnan(keys[r]) ? INFINITY : -keys[r];
    rf_argsort(self.keys, rows, self.order);
    return self;
}

static void clear_descent(descent *self) {
    g_free(self->keys);
    g_free(self->order);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(descent, clear_descent)

/* The stretch of each hit, where each row takes up room in proportion to its cost. The caller frees
 * them. */
static rf_stretch *stretches_along(const descent *self, const double *costs, rf_hits hits) {
    g_autofree double *passed = g_new(double, self->rows + 1);
    passed[0] = 0;
    for (size_t i = 0; i < self->rows; i++)
        passed[i + 1] = passed[i] + costs[self->order[i]];
    g_autofree double *sorted = g_new(double, self->rows + 1);
    for (size_t i = 0; i < self->rows; i++)
        sorted[i] = self->keys[self->order[i]];
    rf_stretch *stretches = g_new(rf_stretch, hits.count + 1);
    for (size_t h = 0; h < hits.count; h++) {
        double key = self->keys[hits.items[h].row], total = passed[self->rows];
        stretches[h] = (rf_stretch){passed[rf_count_below(sorted, self->rows, key, false)] / total,
                                    passed[rf_count_below(sorted, self->rows, key, true)] / total};
    }
    return stretches;
}

static void place(const descent *along, const double *costs, rf_scale scale, rf_hit *hits,
                  size_t count) {
    g_autofree rf_stretch *stretches = stretches_along(along, costs, (rf_hits){hits, count});
    for (size_t h = 0; h < count; h++)
        hits[h].places[scale] = stretches[h];
}

/* The AUC is the share of the clean modules that come after a hit, with ties as halves. */
static double auc_along(const descent *along, const double *clean_weights, rf_hits hits) {
    g_autofree rf_stretch *stretches = stretches_along(along, clean_weights, hits);
    double sum = 0, weight = 0;
    for (size_t h = 0; h < hits.count; h++) {
        sum += hits.items[h].weight * (1 - (stretches[h].from + stretches[h].to) / 2);
        weight += hits.items[h].weight;
    }
    return sum / weight;
}

/* Defects that fall on lines at random hit a module with a chance of 1 − exp(−rate · size), as it
 * is hit only once however many fall on it. This finds the rate that gives `hit` modules. */
static double rate_per_line(const rf_ranking *ranking, const double *weights, double hit) {
    double rate = 0;
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
        double expected = 0, slope = 0;
        for (size_t r = 0; r < ranking->rows; r++) {
            double size = MAX(ranking->sizes[r], 1), spared = rf_exp(-rate * size);
            expected += weights[r] * (1 - spared);
            slope += weights[r] * size * spared;
        }
        if (expected >= 0.99 * hit)
            break;
        rate += (hit - expected) / slope;
    }
    return rate;
}

/* How many hits chance would give each row, but for a common factor. Repeats take no part. */
static double *chances_of(const rf_ranking *ranking, rf_hits hits) {
    double *chances = g_memdup2(ranking->weights, ranking->rows * sizeof *chances);
    double hit = 0;
    for (const rf_hit *each = hits.items; each < hits.items + hits.count; each++) {
        if (each->is_repeat)
            chances[each->row] = 0;
        hit += chances[each->row];
    }
    if (!ranking->is_per_line)
        return chances;
    double rate = rate_per_line(ranking, chances, hit);
    for (size_t r = 0; r < ranking->rows; r++)
        chances[r] *= 1 - rf_exp(-rate * MAX(ranking->sizes[r], 1));
    return chances;
}

rf_aucs rf_place_hits(const rf_ranking *ranking, rf_hit *hits, size_t count) {
    size_t rows = ranking->rows;
    rf_hits view = {hits, count};
    g_autofree double *lines = g_new(double, rows);
    for (size_t r = 0; r < rows; r++)
        lines[r] = ranking->weights[r] * ranking->sizes[r];
    g_autofree double *clean = g_memdup2(ranking->weights, rows * sizeof *clean);
    for (size_t h = 0; h < count; h++)
        clean[hits[h].row] = 0;
    g_autofree double *chances = chances_of(ranking, view);

    g_auto(descent) by_merit = descend(ranking->merits, rows);
    g_auto(descent) by_size = descend(ranking->sizes, rows);
    g_auto(descent) by_risk = descend(ranking->risks, rows);
    place(&by_merit, lines, RF_IN_LINES, hits, count);
    place(&by_merit, chances, RF_IN_CHANCE, hits, count);
    place(&by_size, lines, RF_IN_LARGEST, hits, count);
    return (rf_aucs){auc_along(&by_risk, clean, view), auc_along(&by_size, clean, view)};
}

double rf_hits_defects(rf_hits self) {
    double defects = 0;
    for (size_t h = 0; h < self.count; h++)
        defects += self.items[h].count * self.items[h].weight;
    return defects;
}

double rf_hits_within(rf_hits self, rf_scale scale, double share) {
    double defects = 0;
    for (const rf_hit *hit = self.items; hit < self.items + self.count; hit++) {
        rf_stretch place = hit->places[scale];
        if (share >= place.to)
            defects += hit->count * hit->weight;
        else if (share > place.from)
            defects += hit->count * hit->weight * (share - place.from) / (place.to - place.from);
    }
    return defects;
}
