#include "engine/learning/learners/probit/landmarks.h"

#include <glib.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"

static const double SHARPNESS = 4; /* likeness is exp(−SHARPNESS · distance / mean distance) */
static const double JITTER = 1e-3; /* keeps equal landmarks from making a singular matrix */
static const float FIRST_WEIGHT = 3;

/* Sums of absolute differences. */
RF_INLINE void measure_distances(const rf_landmarks *self, const double *point, float *distances) {
    rf_f32x8 sums[RF_MOST_LANDMARKS / 8] = {0};
    const rf_f32x8 *places = (const rf_f32x8 *)self->places;
    for (size_t i = 0; i < self->dimensions; i++) {
        for (size_t v = 0; v < G_N_ELEMENTS(sums); v++)
            sums[v] += (rf_f32x8)((rf_i32x8)(*places++ - (float)point[i]) & INT32_MAX);
        for (size_t v = 0; i == 0 && v < G_N_ELEMENTS(sums); v++)
            sums[v] *= FIRST_WEIGHT;
    }
    memcpy(distances, sums, sizeof sums);
}

RF_VECTORISED static void liken(const rf_landmarks *self, const double *point, double *likeness) {
    float values[RF_MOST_LANDMARKS];
    measure_distances(self, point, values);
    for (size_t l = 0; l < RF_MOST_LANDMARKS; l++)
        values[l] = rf_expf(-self->decay * values[l]);
    for (size_t l = 0; l < self->count; l++)
        likeness[l] = values[l];
}

void rf_landmarks_liken(const rf_landmarks *self, const double *point, double *likeness) {
    liken(self, point, likeness);
}

rf_landmarks rf_landmarks_at(const double *points, size_t count, size_t dimensions, size_t stride) {
    rf_landmarks self = {count, dimensions, g_new0(float, dimensions *RF_MOST_LANDMARKS), 1,
                         g_new(double, count *count + 1)};
    for (size_t l = 0; l < count; l++)
        for (size_t i = 0; i < dimensions; i++)
            self.places[i * RF_MOST_LANDMARKS + l] = points[l * stride + i];
    double total = 0;
    for (size_t l = 0; l < count; l++) {
        float distances[RF_MOST_LANDMARKS];
        measure_distances(&self, points + l * stride, distances);
        for (size_t other = 0; other < count; other++)
            total += distances[other];
    }
    if (total > 1e-3)
        self.decay = SHARPNESS * count * (count - 1) / total;

    g_autofree double *gram = g_new(double, count *count + 1);
    for (size_t l = 0; l < count; l++) {
        liken(&self, points + l * stride, gram + l * count);
        gram[l * count + l] += JITTER;
    }
    bool definite = rf_cholesky(gram, count);
    g_assert(definite);
    rf_cholesky_invert(gram, count, self.prior);
    return self;
}

void rf_landmarks_clear(rf_landmarks *self) {
    g_free(self->places);
    g_free(self->prior);
}
