#include "engine/learning/learners/probit/landmarks.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"

enum { CENTRING_ROUNDS = 6 };

/* Likeness is exp(−sharpness · distance / mean distance). */
static const double SHARPNESS = 4, CENTRED_SHARPNESS = 2;
static const double JITTER = 1e-3; /* keeps equal landmarks from making a singular matrix */
static const float FIRST_WEIGHT = 3;

/* Sums of absolute differences. */
RF_INLINE void measure_distances(const rf_landmarks *self, const double *point,
                                 float *restrict distances) {
    const float *places = self->places;
    float sums[RF_MOST_LANDMARKS];
    for (size_t l = 0; l < RF_MOST_LANDMARKS; l++)
        sums[l] = FIRST_WEIGHT * fabsf(places[l] - (float)point[0]);
    for (size_t i = 1; i < self->dimensions; i++) {
        places += RF_MOST_LANDMARKS;
        for (size_t l = 0; l < RF_MOST_LANDMARKS; l++)
            sums[l] += fabsf(places[l] - (float)point[i]);
    }
    for (size_t l = 0; l < RF_MOST_LANDMARKS; l++)
        distances[l] = sums[l];
}

RF_VECTORISED static void liken(const rf_landmarks *self, const double *points, size_t count,
                                size_t stride, double *likeness) {
    for (size_t p = 0; p < count; p++, points += stride, likeness += stride) {
        float values[RF_MOST_LANDMARKS];
        measure_distances(self, points, values);
        for (size_t l = 0; l < RF_MOST_LANDMARKS; l++)
            values[l] = rf_expf(-self->decay * values[l]);
        for (size_t l = 0; l < self->count; l++)
            likeness[l] = values[l];
    }
}

void rf_landmarks_liken(const rf_landmarks *self, const double *points, size_t count, size_t stride,
                        double *likeness) {
    liken(self, points, count, stride, likeness);
}

static void move_to_points(rf_landmarks *self, const rf_point_list *points) {
    for (size_t l = 0; l < self->count; l++)
        for (size_t i = 0; i < self->dimensions; i++)
            self->places[i * RF_MOST_LANDMARKS + l] = (float)points->values[l * points->stride + i];
}

/* A step of Lloyd's: each landmark moves to the mean of the points that it is nearest to. */
RF_VECTORISED static void move_to_centres(rf_landmarks *self, const rf_point_list *points) {
    size_t dimensions = self->dimensions, members[RF_MOST_LANDMARKS] = {0};
    g_autofree double *sums = g_new0(double, dimensions *RF_MOST_LANDMARKS);
    for (size_t p = 0; p < points->count; p++) {
        const double *point = points->values + p * points->stride;
        float distances[RF_MOST_LANDMARKS];
        measure_distances(self, point, distances);
        size_t nearest = 0;
        for (size_t l = 1; l < self->count; l++)
            nearest = distances[l] < distances[nearest] ? l : nearest;
        members[nearest]++;
        rf_add_scaled(sums + nearest * dimensions, 1, point, dimensions);
    }
    for (size_t l = 0; l < self->count; l++)
        for (size_t i = 0; i < dimensions && members[l] > 0; i++)
            self->places[i * RF_MOST_LANDMARKS + l] =
                (float)(sums[l * dimensions + i] / (double)members[l]);
}

rf_landmarks rf_landmarks_among(const rf_point_list *points, size_t count, bool centred) {
    size_t dimensions = points->dimensions;
    rf_landmarks self = {count, dimensions, g_new0(float, dimensions *RF_MOST_LANDMARKS), 1,
                         g_new(double, count *count + 1)};
    move_to_points(&self, points);
    for (int round = 0; centred && round < CENTRING_ROUNDS; round++)
        move_to_centres(&self, points);
    g_autofree double *own = g_new(double, count *dimensions + 1);
    for (size_t l = 0; l < count; l++)
        for (size_t i = 0; i < dimensions; i++)
            own[l * dimensions + i] = self.places[i * RF_MOST_LANDMARKS + l];
    double total = 0;
    for (size_t l = 0; l < count; l++) {
        float distances[RF_MOST_LANDMARKS];
        measure_distances(&self, own + l * dimensions, distances);
        for (size_t other = 0; other < count; other++)
            total += distances[other];
    }
    if (total > 1e-3)
        self.decay = (centred ? CENTRED_SHARPNESS : SHARPNESS) * count * (count - 1) / total;

    g_autofree double *gram = g_new(double, count *count + 1);
    for (size_t l = 0; l < count; l++) {
        liken(&self, own + l * dimensions, 1, 0, gram + l * count);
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

void rf_landmarks_freeze(const rf_landmarks *self, rf_writer *out) {
    rf_write_count(out, self->count);
    RF_WRITE(out, self->decay);
    for (size_t i = 0; i < self->dimensions; i++)
        RF_WRITE_ARRAY(out, self->places + i * RF_MOST_LANDMARKS, self->count);
}

rf_landmarks rf_landmarks_thaw(size_t dimensions, rf_reader *in) {
    rf_landmarks self = {rf_read_below(in, RF_MOST_LANDMARKS + 1), dimensions,
                         .places = g_new0(float, dimensions *RF_MOST_LANDMARKS)};
    RF_READ(in, self.decay);
    in->failed |= !(self.decay > 0 && isfinite(self.decay));
    for (size_t i = 0; i < dimensions; i++)
        RF_READ_ARRAY(in, self.places + i * RF_MOST_LANDMARKS, self.count);
    for (size_t n = 0; n < dimensions * RF_MOST_LANDMARKS; n++)
        in->failed |= !isfinite(self.places[n]);
    return self;
}
