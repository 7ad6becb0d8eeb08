#include "engine/learning/learners/probit/posterior.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/statistics.h"

/* A module is in the class if its score wᵀφ, plus normal noise of this variance, is above 0. */
static const double NOISE = 3;

/* Beyond these, doubles could not hold a normal tail, or the covariance after an update. */
static const double FURTHEST = 30, HEAVIEST = 1e6;

RF_INLINE double density(double x) {
    return rf_exp(-x * x / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
}

/* Φ(x), from a least-squares rational fit of Mills's ratio Φ(−|x|)/N(x), which is within 3e-9 of it
 * everywhere. Unlike libm's erfc it vectorises, and gives the same bits on every CPU. */
RF_INLINE double below(double x) {
    double t = fabs(x) < FURTHEST ? fabs(x) : FURTHEST;
    double top = 0.03823704840753828 + t * 0.0032277082251456757;
    top = 0.716446442793282 + t * (0.2173870298396069 + t * top);
    top = 1.2533141373155001 + t * (1.3677397749335165 + t * top);
    double bottom = 0.22061511197395373 + t * (0.038237045097657574 + t * 0.0032277082251456757);
    bottom = 1.5789924768521484 + t * (0.7546682400347814 + t * bottom);
    bottom = 1 + t * (1.889182937916483 + t * bottom);
    double tail = density(t) * top / bottom;
    return x < 0 ? tail : 1 - tail;
}

rf_posterior *rf_posterior_new(size_t width) {
    rf_posterior *self = g_new(rf_posterior, 1);
    /* Rows that start on a cache line are read and written fastest. */
    double *numbers = g_aligned_alloc0(width * (width + 1), sizeof(double), 64);
    *self = (rf_posterior){width, numbers, numbers + width, 0};
    return self;
}

void rf_posterior_free(rf_posterior *self) {
    if (self)
        g_aligned_free(self->mean);
    g_free(self);
}

static size_t number_count(const rf_posterior *self) {
    return self->width * (self->width + 1);
}

rf_posterior *rf_posterior_copy(const rf_posterior *self) {
    rf_posterior *copy = rf_posterior_new(self->width);
    memcpy(copy->mean, self->mean, number_count(self) * sizeof(double));
    copy->typical_variance = self->typical_variance;
    return copy;
}

/* Assumed-density filtering, for a label t = ±1:
 *     u = S·φ    v = φᵀu + NOISE    a = t·wᵀφ/√v    r = N(a)/Φ(a)
 *     w += t·r·u/√v                 S −= u·uᵀ · r·(r + a)/v
 * A weight multiplies the natural parameters of that step. */
double rf_posterior_update(rf_posterior *self, const double *features, bool in_class,
                           double weight) {
    size_t width = self->width;
    double *u = g_newa(double, width), t = in_class ? 1 : -1;
    rf_matrix_multiply(u, features, self->covariance, 1, width, width);
    double variance = fabs(rf_dot(features, u, width)), v = variance + NOISE;
    double a = t * rf_dot(self->mean, features, width) / sqrt(v);
    a = CLAMP(a, -FURTHEST, FURTHEST);
    double chance = below(a), r = density(a) / chance, shrinkage = r * (r + a) / v;
    weight = MIN(weight, HEAVIEST);
    double repeats = weight / (1 + (weight - 1) * shrinkage * variance);
    rf_add_scaled(self->mean, repeats * t * r / sqrt(v), u, width);
    rf_matrix_add_outer(self->covariance, -repeats * shrinkage, u, width);
    return rf_log(chance);
}

void rf_posterior_sharpen(rf_posterior *self, double times) {
    for (size_t i = 0; i < self->width * self->width; i++)
        self->covariance[i] /= times;
}

/* The median, as the mean would be ruled by a few odd rows. */
void rf_posterior_gauge(rf_posterior *self, const double *features, size_t rows) {
    size_t width = self->width;
    g_autofree double *products = g_new(double, rows *width);
    g_autofree double *variances = g_new(double, rows);
    rf_matrix_multiply(products, features, self->covariance, rows, width, width);
    for (size_t r = 0; r < rows; r++)
        variances[r] = fabs(rf_dot(products + r * width, features + r * width, width));
    self->typical_variance = rf_median(variances, rows);
}

RF_VECTORISED static void scores_to_chances(double *scores, double scale, size_t count) {
    for (size_t i = 0; i < count; i++)
        scores[i] = below(scores[i] * scale);
}

/* Φ(wᵀφ / √(NOISE + typical variance)). With each row's own variance, odd modules would drift
 * towards one half, and every row would cost the width squared. */
void rf_posterior_chances(const rf_posterior *self, const double *features, size_t rows,
                          double *chances) {
    for (size_t r = 0; r < rows; r++)
        chances[r] = rf_dot(self->mean, features + r * self->width, self->width);
    scores_to_chances(chances, 1 / sqrt(NOISE + self->typical_variance), rows);
}

void rf_posterior_freeze(const rf_posterior *self, rf_writer *out) {
    RF_WRITE_ARRAY(out, self->mean, self->width);
    RF_WRITE(out, self->typical_variance);
}

rf_posterior *rf_posterior_thaw(size_t width, rf_reader *in) {
    rf_posterior *self = rf_posterior_new(width);
    rf_read_finite(in, self->mean, width);
    rf_read_finite(in, &self->typical_variance, 1);
    in->failed |= self->typical_variance < 0;
    return self;
}

/* The covariance is symmetric, so half of it says all. */
void rf_posterior_save(const rf_posterior *self, rf_writer *out) {
    rf_posterior_freeze(self, out);
    for (size_t i = 0; i < self->width; i++)
        RF_WRITE_ARRAY(out, self->covariance + i * self->width, i + 1);
}

rf_posterior *rf_posterior_load(size_t width, rf_reader *in) {
    rf_posterior *self = rf_posterior_thaw(width, in);
    for (size_t i = 0; i < width; i++) {
        rf_read_finite(in, self->covariance + i * width, i + 1);
        for (size_t j = 0; j < i; j++)
            self->covariance[j * width + i] = self->covariance[i * width + j];
    }
    return self;
}
