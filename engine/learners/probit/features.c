#include "engine/learners/probit/features.h"

#include "engine/numeric/elementary.h"
#include "engine/numeric/matrix.h"
#include "engine/numeric/random.h"

enum {
    LANDMARKS = 64,
    MOST_LINEAR = 126, /* more coordinates share features, as an update costs the width squared */
    LANDMARK_STREAM = 0x6c616e64,
};

static const double SIZE_SHARE = 1.5; /* of the size in `bulk`, against 1 for all measures */
static const double RIDGE = 0.3;      /* added to the coordinates' covariance */
static const double SHARPNESS = 3.4; /* likeness is exp(−SHARPNESS · distance / mean distance) */
static const double JITTER = 1e-3;   /* keeps equal landmarks from making a singular matrix */

struct rf_features {
    rf_coordinates coordinates;
    size_t linear_count, landmark_count, width;
    double mean_weight, size_weight, bulk_centre; /* bulk is linear in the mean and the size */
    double *loadings; /* of each numeric coordinate on the mean of them all */
    float *landmarks; /* coordinate i of landmark l is at [i * LANDMARKS + l] */
    float decay;
    double *linear_prior, *landmark_prior; /* covariances that add a variance of about 1 */
    double *z;                             /* room for one row's coordinates */
};

/* The mean of the numeric coordinates that are present. */
static double mean_of(const rf_features *self, const double *z) {
    double sum = 0;
    size_t present = 0;
    for (size_t i = 0; i < self->coordinates.numeric_count; i++) {
        sum += isnan(z[i]) ? 0 : z[i];
        present += !isnan(z[i]);
    }
    return present ? sum / present : 0;
}

/* Gives missing cells the values that the row's others suggest, and returns its bulk. */
static double complete(const rf_features *self, double *z) {
    double mean = mean_of(self, z);
    for (size_t i = 0; i < self->coordinates.numeric_count; i++)
        z[i] = isnan(z[i]) ? self->loadings[i] * mean : z[i];
    double size = self->coordinates.size == RF_NONE ? 0 : z[self->coordinates.size];
    return self->mean_weight * mean + self->size_weight * size - self->bulk_centre;
}

/* Coordinates that share a feature enter it with signs that look random, so that measures which
 * rise together do not add up to one more copy of `bulk`. */
static double fold_sign(size_t coordinate) {
    return coordinate >= MOST_LINEAR && (coordinate * 0x9e3779b97f4a7c15U) >> 63 ? -1 : 1;
}

static void fold(const rf_features *self, const double *z, double *linear) {
    memcpy(linear, z, self->linear_count * sizeof *z);
    for (size_t i = MOST_LINEAR; i < self->coordinates.count; i++)
        linear[i % MOST_LINEAR] += fold_sign(i) * z[i];
}

RF_INLINE void measure_distances(const rf_features *self, const double *z, float *distances) {
    rf_f32x8 sums[LANDMARKS / 8] = {0};
    const rf_f32x8 *landmarks = (const rf_f32x8 *)self->landmarks;
    for (size_t i = 0; i < self->coordinates.count; i++)
        for (size_t v = 0; v < LANDMARKS / 8; v++)
            sums[v] += (rf_f32x8)((rf_i32x8)(*landmarks++ - (float)z[i]) & INT32_MAX);
    memcpy(distances, sums, sizeof sums);
}

RF_VECTORISED static void liken(const rf_features *self, const double *z, double *likeness) {
    float values[LANDMARKS];
    measure_distances(self, z, values);
    for (size_t l = 0; l < LANDMARKS; l++)
        values[l] = rf_expf(-self->decay * values[l]);
    for (size_t l = 0; l < self->landmark_count; l++)
        likeness[l] = values[l];
}

/* Fits `bulk` to the rows of `z`, and completes them. */
static void fit_bulk(rf_features *self, double *z, size_t rows) {
    size_t count = self->coordinates.count, numeric_count = self->coordinates.numeric_count;
    g_autofree double *squares = g_new0(double, numeric_count + 1);
    double mean_squares = 0;
    for (size_t r = 0; r < rows; r++) {
        const double *row = z + r * count;
        double mean = mean_of(self, row);
        mean_squares += mean * mean;
        for (size_t i = 0; i < numeric_count; i++) {
            self->loadings[i] += isnan(row[i]) ? 0 : row[i] * mean;
            squares[i] += isnan(row[i]) ? 0 : mean * mean;
        }
    }
    for (size_t i = 0; i < numeric_count; i++)
        self->loadings[i] /= squares[i] + 1e-6;
    self->mean_weight = mean_squares > 1e-6 ? sqrt(rows / mean_squares) : 0;
    self->size_weight = SIZE_SHARE;

    double sum = 0, sum_of_squares = 0;
    for (size_t r = 0; r < rows; r++) {
        double bulk = complete(self, z + r * count);
        sum += bulk;
        sum_of_squares += bulk * bulk;
    }
    double variance = (sum_of_squares - sum * sum / rows) / rows;
    double scale = variance > 1e-6 ? 1 / sqrt(variance) : 0;
    self->mean_weight *= scale;
    self->size_weight *= scale;
    self->bulk_centre = scale ? scale * sum / rows : 0;
}

/* (gram + ridge·I)⁻¹, which the caller frees. It spoils `gram`. */
static double *ridge_inverse(double *gram, size_t size, double ridge) {
    for (size_t i = 0; i < size; i++)
        gram[i * size + i] += ridge;
    bool definite = rf_cholesky(gram, size);
    g_assert(definite);
    double *inverse = g_new(double, size *size + 1);
    rf_cholesky_invert(gram, size, inverse);
    return inverse;
}

/* With weights drawn from (C + ridge·I)⁻¹, where C is the coordinates' covariance, ten columns that
 * say the same thing get no more say than one, and a few labels cannot cancel `bulk`. */
static void fit_linear_prior(rf_features *self, const double *z, size_t rows) {
    size_t size = self->linear_count, cells = size * size;
    g_autofree double *linear = g_new(double, rows *size + 1);
    g_autofree double *turned = g_new(double, rows *size + 1);
    g_autofree double *covariance = g_new(double, cells + 1);
    g_autofree double *gram = g_new0(double, cells + 1);
    for (size_t r = 0; r < rows; r++)
        fold(self, z + r * self->coordinates.count, linear + r * size);
    rf_matrix_transpose(turned, linear, rows, size);
    rf_matrix_multiply(covariance, turned, linear, size, rows, size);
    rf_add_scaled(gram, 1.0 / MAX(rows, 1U), covariance, cells);
    self->linear_prior = ridge_inverse(gram, size, RIDGE);
    double variance = rf_dot(self->linear_prior, covariance, cells) / rows;
    for (size_t i = 0; i < cells; i++)
        self->linear_prior[i] /= MAX(variance, 1e-3);
}

/* Weights drawn from K⁻¹, where K is the landmarks' likeness to each other, give a Gaussian process
 * whose covariance is that likeness. */
static void fit_landmarks(rf_features *self, const double *z, size_t rows, uint64_t seed) {
    size_t count = self->coordinates.count, size = self->landmark_count;
    uint32_t picks[LANDMARKS];
    rf_random_sample(&(rf_random){seed, LANDMARK_STREAM, 0}, rows, size, picks);
    for (size_t l = 0; l < size; l++)
        for (size_t i = 0; i < count; i++)
            self->landmarks[i * LANDMARKS + l] = z[picks[l] * count + i];
    double total = 0;
    for (size_t l = 0; l < size; l++) {
        float distances[LANDMARKS];
        measure_distances(self, z + picks[l] * count, distances);
        for (size_t other = 0; other < size; other++)
            total += distances[other];
    }
    self->decay = total > 1e-3 ? SHARPNESS * size * (size - 1) / total : 1;
    g_autofree double *gram = g_new(double, size *size + 1);
    for (size_t l = 0; l < size; l++)
        liken(self, z + picks[l] * count, gram + l * size);
    self->landmark_prior = ridge_inverse(gram, size, JITTER);
}

rf_features *rf_features_new(const rf_schema *schema, const rf_block *basis, uint64_t seed) {
    rf_features *self = g_new0(rf_features, 1);
    self->coordinates = rf_coordinates_of(schema, basis);
    size_t count = self->coordinates.count, rows = basis->rows;
    self->linear_count = MIN(count, MOST_LINEAR);
    self->landmark_count = count ? MIN(rows, LANDMARKS) : 0;
    self->width = (RF_FIRST_LINEAR_FEATURE + self->linear_count + self->landmark_count + 7) / 8 * 8;
    self->loadings = g_new0(double, count + 1);
    self->landmarks = g_new0(float, count *LANDMARKS + 1);
    self->z = g_new(double, count + 1);

    g_autofree double *z = g_new(double, rows *count + 1);
    for (size_t r = 0; r < rows; r++)
        rf_coordinates_read(&self->coordinates, basis, r, z + r * count);
    fit_bulk(self, z, rows);
    fit_linear_prior(self, z, rows);
    fit_landmarks(self, z, rows, seed);
    return self;
}

void rf_features_free(rf_features *self) {
    if (!self)
        return;
    rf_coordinates_clear(&self->coordinates);
    g_free(self->loadings);
    g_free(self->landmarks);
    g_free(self->linear_prior);
    g_free(self->landmark_prior);
    g_free(self->z);
    g_free(self);
}

size_t rf_features_width(const rf_features *self) {
    return self->width;
}

const rf_coordinates *rf_features_coordinates(const rf_features *self) {
    return &self->coordinates;
}

void rf_features_compute(rf_features *self, const rf_block *block, double *features) {
    for (size_t r = 0; r < block->rows; r++, features += self->width) {
        memset(features + self->width - 8, 0, 8 * sizeof *features);
        rf_coordinates_read(&self->coordinates, block, r, self->z);
        features[RF_CONSTANT_FEATURE] = 1;
        features[RF_BULK_FEATURE] = complete(self, self->z);
        fold(self, self->z, features + RF_FIRST_LINEAR_FEATURE);
        liken(self, self->z, features + RF_FIRST_LINEAR_FEATURE + self->linear_count);
    }
}

static void add_block(double *corner, size_t width, double scale, const double *block,
                      size_t size) {
    for (size_t i = 0; i < size; i++)
        rf_add_scaled(corner + i * width, scale, block + i * size, size);
}

void rf_features_add_spread(const rf_features *self, const rf_spread *spread, double *covariance) {
    size_t diagonal = self->width + 1;
    covariance[RF_CONSTANT_FEATURE * diagonal] += spread->constant;
    covariance[RF_BULK_FEATURE * diagonal] += spread->bulk;
    double *corner = covariance + RF_FIRST_LINEAR_FEATURE * diagonal;
    add_block(corner, self->width, spread->linear, self->linear_prior, self->linear_count);
    if (self->landmark_count)
        add_block(corner + self->linear_count * diagonal, self->width, spread->landmarks,
                  self->landmark_prior, self->landmark_count);
}

double rf_features_slope(const rf_features *self, const double *weights, size_t coordinate) {
    size_t numeric_count = self->coordinates.numeric_count;
    double in_bulk = coordinate < numeric_count ? self->mean_weight / numeric_count : 0;
    in_bulk += coordinate == self->coordinates.size ? self->size_weight : 0;
    return weights[RF_BULK_FEATURE] * in_bulk +
           fold_sign(coordinate) * weights[RF_FIRST_LINEAR_FEATURE + coordinate % MOST_LINEAR];
}
