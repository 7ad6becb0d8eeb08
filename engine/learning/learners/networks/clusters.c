#include "engine/learning/learners/networks/clusters.h"

#include <math.h>
#include <stdbool.h>

#include "engine/learning/numeric/vector.h"

enum { ROUNDS = 8 };

typedef struct {
    const rf_inputs *rows;
    const double *weights;
    rf_cluster *clusters;
    size_t count;
    uint32_t *nearest; /* the cluster of each row */
    float *distances;  /* from there, squared */
} clustering;

RF_VECTORISED static void measure(const float *centre, rf_strip *tile, size_t width,
                                  float *distances) {
    rf_strip sums = {0};
    for (size_t i = 0; i < width; i++)
        for (size_t r = 0; r < RF_TILE_ROWS; r++)
            sums[r] += (tile[i][r] - centre[i]) * (tile[i][r] - centre[i]);
    memcpy(distances, sums, sizeof sums);
}

void rf_cluster_distances(const rf_cluster *self, const rf_inputs *rows, size_t tile,
                          float *distances) {
    measure(self->centre, rf_inputs_tile(rows, tile), rows->width, distances);
}

/* Gives each row to the nearest cluster, given that it is settled among those before `first`. */
RF_VECTORISED static void assign(const clustering *self, uint32_t first) {
    for (size_t tile = 0; tile < self->rows->tiles; tile++) {
        float *restrict least = self->distances + tile * RF_TILE_ROWS;
        uint32_t *restrict nearest = self->nearest + tile * RF_TILE_ROWS;
        for (uint32_t c = first; c < self->count; c++) {
            rf_strip distances;
            rf_cluster_distances(&self->clusters[c], self->rows, tile, distances);
            for (size_t r = 0; r < RF_TILE_ROWS; r++) {
                float before = c ? least[r] : INFINITY;
                nearest[r] = distances[r] < before ? c : nearest[r];
                least[r] = MIN(distances[r], before);
            }
        }
    }
}

/* Starts a cluster at a row drawn by weight times squared distance from the others. Fails if every
 * row lies on a centre. */
static bool seed_cluster(clustering *self, rf_random *random) {
    double total = 0;
    for (size_t r = 0; r < self->rows->rows; r++)
        total += self->weights[r] * (self->count ? self->distances[r] : 1);
    if (total == 0)
        return false;
    double left = rf_random_unit(random) * total;
    size_t row = 0;
    for (; row + 1 < self->rows->rows; row++) {
        left -= self->weights[row] * (self->count ? self->distances[row] : 1);
        if (left < 0)
            break;
    }
    float *centre = g_new(float, self->rows->width + 1);
    for (size_t i = 0; i < self->rows->width; i++)
        centre[i] = *rf_inputs_at(self->rows, row, i);
    self->clusters[self->count++] = (rf_cluster){.centre = centre};
    assign(self, self->count - 1);
    return true;
}

static void weigh_clusters(const clustering *self) {
    for (size_t c = 0; c < self->count; c++)
        self->clusters[c].weight = self->clusters[c].variance = 0;
    for (size_t r = 0; r < self->rows->rows; r++) {
        self->clusters[self->nearest[r]].weight += self->weights[r];
        self->clusters[self->nearest[r]].variance += self->weights[r] * self->distances[r];
    }
    for (size_t c = 0; c < self->count; c++)
        self->clusters[c].variance /= MAX(self->clusters[c].weight, DBL_MIN);
}

static void move_centres(const clustering *self) {
    size_t width = self->rows->width;
    g_autofree double *sums = g_new0(double, self->count *width + 1);
    for (size_t r = 0; r < self->rows->rows; r++) {
        const float *row = rf_inputs_at(self->rows, r, 0);
        double *sum = sums + self->nearest[r] * width;
        double weight = self->weights[r];
        for (size_t i = 0; i < width; i++)
            sum[i] += weight * row[i * RF_TILE_ROWS];
    }
    for (size_t c = 0; c < self->count; c++)
        for (size_t i = 0; self->clusters[c].weight > 0 && i < width; i++)
            self->clusters[c].centre[i] = (float)(sums[c * width + i] / self->clusters[c].weight);
}

size_t rf_find_clusters(const rf_inputs *rows, const double *weights, size_t most,
                        rf_random *random, rf_cluster *clusters) {
    g_autofree uint32_t *nearest = g_new0(uint32_t, rows->tiles * RF_TILE_ROWS);
    g_autofree float *distances = g_new0(float, rows->tiles *RF_TILE_ROWS);
    clustering self = {rows, weights, clusters, 0, nearest, distances};
    while (self.count < most && seed_cluster(&self, random))
        ;
    weigh_clusters(&self);
    for (size_t round = 0; round < ROUNDS; round++) {
        move_centres(&self);
        assign(&self, 0);
        weigh_clusters(&self);
    }
    return self.count;
}
