#include "engine/learners/probit/features.h"

#include "engine/numeric/elementary.h"
#include "engine/numeric/matrix.h"
#include "engine/numeric/random.h"
#include "engine/numeric/sort.h"
#include "engine/numeric/statistics.h"

enum {
    LANDMARKS = 64,
    MOST_LINEAR = 126, /* more coordinates share features, as an update costs the width squared */
    FEW_COORDINATES = 48,
    FAVOURITES = 8,
    SCREENED_ROWS = 512,
    LANDMARK_STREAM = 0x6c616e64,
};

static const double SIZE_SHARE = 1.5; /* of the size in `bulk`, against 1 for all the measures */
static const double LEAST_SPREAD =
    0.05;                           /* added to a residual's variance, lest noise be magnified */
static const double BULK_REACH = 2; /* `bulk` counts as this many coordinates in a distance */
static const double SHARPNESS = 4;  /* likeness is exp(−SHARPNESS · distance / mean distance) */
static const double JITTER = 1e-3;  /* keeps equal landmarks from making a singular matrix */

struct rf_features {
    rf_coordinates coordinates;
    size_t linear_count, landmark_count, favourite_count, width;
    uint32_t favourites[FAVOURITES]; /* coordinates; the features of unused places are 0 */
    double mean_scale, bulk_centre, bulk_scale;
    double *loadings, *scales; /* a residual is (coordinate − loading·bulk)·scale */
    double linear_variance;    /* of all the residuals together */
    float *landmarks;          /* value i of landmark l's profile is at [i * LANDMARKS + l] */
    float decay;
    double *landmark_prior;
    double *profile; /* room for one row's: its residuals, and then its bulk */
};

/* The mean of the numeric coordinates that are present. */
RF_INLINE double mean_of(const rf_features *self, const double *z) {
    double sum = 0;
    size_t present = 0;
    for (size_t i = 0; i < self->coordinates.numeric_count; i++) {
        sum += isnan(z[i]) ? 0 : z[i];
        present += !isnan(z[i]);
    }
    return present ? sum / present : 0;
}

RF_INLINE double bulk_of(const rf_features *self, const double *z) {
    double mean = mean_of(self, z) * self->mean_scale;
    double size = self->coordinates.size == RF_NONE ? NAN : z[self->coordinates.size];
    return (mean + SIZE_SHARE * (isnan(size) ? mean : size) - self->bulk_centre) * self->bulk_scale;
}

/* Turns coordinates into a profile, and returns the bulk. Most measures of code mostly repeat its
 * size. Left as they are, a few labels could cancel `bulk` through them, and what is particular to
 * each would be drowned. A missing cell is what the bulk suggests. */
RF_INLINE double to_profile(const rf_features *self, double *restrict z) {
    double bulk = bulk_of(self, z);
    for (size_t i = 0; i < self->coordinates.numeric_count; i++) {
        double residual = (z[i] - self->loadings[i] * bulk) * self->scales[i];
        z[i] = isnan(residual) ? 0 : residual;
    }
    z[self->coordinates.count] = BULK_REACH * bulk;
    return bulk;
}

/* Residuals that share a feature enter it with signs that look random, so that on average they
 * neither add up nor cancel. */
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
    for (size_t i = 0; i <= self->coordinates.count; i++)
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

static double inverse_deviation(const double *values, size_t count) {
    double variance = rf_variance(values, count);
    return variance > 1e-6 ? 1 / sqrt(variance) : 0;
}

static void fit_bulk(rf_features *self, const double *z, size_t rows, double *bulks) {
    size_t stride = self->coordinates.count + 1;
    for (size_t r = 0; r < rows; r++)
        bulks[r] = mean_of(self, z + r * stride);
    self->mean_scale = inverse_deviation(bulks, rows);
    self->bulk_scale = 1;
    for (size_t r = 0; r < rows; r++)
        bulks[r] = bulk_of(self, z + r * stride);
    self->bulk_centre = rows ? rf_mean(bulks, rows) : 0;
    self->bulk_scale = inverse_deviation(bulks, rows);
    for (size_t r = 0; r < rows; r++)
        bulks[r] = (bulks[r] - self->bulk_centre) * self->bulk_scale;
}

/* Regresses each numeric coordinate on `bulk`, and turns the rows into profiles. */
static void fit_residuals(rf_features *self, double *z, size_t rows, const double *bulks) {
    size_t stride = self->coordinates.count + 1, count = self->coordinates.numeric_count;
    struct {
        double rows, zz, zb, bb;
    } *sums = g_malloc0_n(count + 1, sizeof *sums);
    for (size_t r = 0; r < rows; r++)
        for (size_t i = 0; i < count; i++) {
            double value = z[r * stride + i];
            if (isnan(value))
                continue;
            sums[i].rows++;
            sums[i].zz += value * value;
            sums[i].zb += value * bulks[r];
            sums[i].bb += bulks[r] * bulks[r];
        }
    for (size_t i = 0; i < count; i++) {
        self->loadings[i] = sums[i].zb / (sums[i].bb + 1e-6);
        double variance = (sums[i].zz - self->loadings[i] * sums[i].zb) / sums[i].rows;
        self->scales[i] = 1 / sqrt(variance + LEAST_SPREAD);
    }
    g_free(sums);
    for (size_t r = 0; r < rows; r++) {
        to_profile(self, z + r * stride);
        self->linear_variance += rf_dot(z + r * stride, z + r * stride, stride - 1) / rows;
    }
}

/* Weights drawn from K⁻¹, where K is the landmarks' likeness to each other, give a Gaussian process
 * whose covariance is that likeness. */
static void fit_landmarks(rf_features *self, const double *z, size_t rows, uint64_t seed) {
    size_t count = self->coordinates.count + 1, size = self->landmark_count;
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
    for (size_t l = 0; l < size; l++)
        gram[l * size + l] += JITTER;
    bool definite = rf_cholesky(gram, size);
    g_assert(definite);
    self->landmark_prior = g_new(double, size *size + 1);
    rf_cholesky_invert(gram, size, self->landmark_prior);
}

static size_t first_favourite(const rf_features *self) {
    return RF_FIRST_LINEAR_FEATURE + self->linear_count + self->landmark_count;
}

rf_features *rf_features_new(const rf_schema *schema, const rf_block *basis, uint64_t seed) {
    rf_features *self = g_new0(rf_features, 1);
    self->coordinates = rf_coordinates_of(schema, basis);
    size_t count = self->coordinates.count, rows = basis->rows;
    self->linear_count = MIN(count, MOST_LINEAR);
    self->landmark_count = count ? MIN(rows, LANDMARKS) : 0;
    self->favourite_count = count > FEW_COORDINATES ? FAVOURITES : 0;
    memset(self->favourites, 0xff, sizeof self->favourites);
    self->width = (first_favourite(self) + self->favourite_count + 7) / 8 * 8;
    self->loadings = g_new0(double, count + 1);
    self->scales = g_new0(double, count + 1);
    self->landmarks = g_new0(float, (count + 1) * LANDMARKS);
    self->profile = g_new(double, count + 1);

    g_autofree double *z = g_new(double, (count + 1) * rows + 1);
    g_autofree double *bulks = g_new(double, rows + 1);
    for (size_t r = 0; r < rows; r++)
        rf_coordinates_read(&self->coordinates, basis, r, z + r * (count + 1));
    fit_bulk(self, z, rows, bulks);
    fit_residuals(self, z, rows, bulks);
    fit_landmarks(self, z, rows, seed);
    return self;
}

void rf_features_free(rf_features *self) {
    if (!self)
        return;
    rf_coordinates_clear(&self->coordinates);
    g_free(self->loadings);
    g_free(self->landmarks);
    g_free(self->scales);
    g_free(self->landmark_prior);
    g_free(self->profile);
    g_free(self);
}

size_t rf_features_width(const rf_features *self) {
    return self->width;
}

const rf_coordinates *rf_features_coordinates(const rf_features *self) {
    return &self->coordinates;
}

RF_VECTORISED static void compute(const rf_features *self, const rf_block *block,
                                  double *features) {
    for (size_t r = 0; r < block->rows; r++, features += self->width) {
        memset(features + self->width - 8, 0, 8 * sizeof *features);
        rf_coordinates_read(&self->coordinates, block, r, self->profile);
        features[RF_CONSTANT_FEATURE] = 1;
        features[RF_BULK_FEATURE] = to_profile(self, self->profile);
        fold(self, self->profile, features + RF_FIRST_LINEAR_FEATURE);
        liken(self, self->profile, features + RF_FIRST_LINEAR_FEATURE + self->linear_count);
        for (size_t f = 0; f < self->favourite_count; f++)
            features[first_favourite(self) + f] =
                self->favourites[f] == RF_NONE ? 0 : self->profile[self->favourites[f]];
    }
}

void rf_features_compute(rf_features *self, const rf_block *block, double *features) {
    compute(self, block, features);
}

/* Minus n·r² for each residual's correlation r with the class, which is χ² if they are unrelated.
 */
static double *weaknesses_of(rf_features *self, const rf_examples *examples, rf_class target) {
    size_t count = self->coordinates.count, rows = MIN(examples->block.rows, SCREENED_ROWS);
    g_autofree double *sums = g_new0(double, 3 * count);
    double *in_class = sums + count, *squares = sums + 2 * count, hits = 0;
    for (size_t r = 0; r < rows; r++) {
        rf_coordinates_read(&self->coordinates, &examples->block, r, self->profile);
        to_profile(self, self->profile);
        hits += examples->classes[r] == target;
        rf_add_scaled(sums, 1, self->profile, count);
        rf_add_scaled(in_class, examples->classes[r] == target, self->profile, count);
        for (size_t i = 0; i < count; i++)
            squares[i] += self->profile[i] * self->profile[i];
    }
    double *weaknesses = g_new(double, count), rate = hits / rows;
    for (size_t i = 0; i < count; i++) {
        double covariance = in_class[i] - rate * sums[i];
        double spread = squares[i] - sums[i] * sums[i] / rows + 1e-6;
        weaknesses[i] = -covariance * covariance / (spread * rate * (1 - rate));
    }
    return weaknesses;
}

bool rf_features_screen(rf_features *self, const rf_examples *examples, rf_class target) {
    size_t count = self->coordinates.count;
    if (!self->favourite_count)
        return false;
    g_autofree double *weaknesses = weaknesses_of(self, examples, target);
    g_autofree uint32_t *order = g_new(uint32_t, count);
    rf_argsort(weaknesses, count, order);
    /* The strongest of so many unrelated coordinates seldom passes this. */
    double bar = 2 * rf_log(count) + 2;
    bool changed = false;
    for (size_t f = 0; f < FAVOURITES; f++) {
        uint32_t favourite = -weaknesses[order[f]] > bar ? order[f] : RF_NONE;
        changed |= favourite != self->favourites[f];
        self->favourites[f] = favourite;
    }
    return changed;
}

void rf_features_save(const rf_features *self, rf_writer *out) {
    RF_WRITE(out, self->favourites);
}

void rf_features_load(rf_features *self, rf_reader *in) {
    RF_READ(in, self->favourites);
    for (size_t f = 0; f < self->favourite_count; f++)
        if (self->favourites[f] >= self->coordinates.count)
            self->favourites[f] = RF_NONE;
}

void rf_features_add_spread(const rf_features *self, const rf_spread *spread, double *covariance) {
    size_t diagonal = self->width + 1, size = self->landmark_count;
    covariance[RF_CONSTANT_FEATURE * diagonal] += spread->constant;
    covariance[RF_BULK_FEATURE * diagonal] += spread->bulk;
    size_t first = RF_FIRST_LINEAR_FEATURE, end = first + self->linear_count;
    for (size_t i = first; i < end; i++)
        covariance[i * diagonal] += spread->linear / MAX(self->linear_variance, 1);
    for (size_t l = 0; l < size; l++)
        rf_add_scaled(covariance + end * diagonal + l * self->width, spread->landmarks,
                      self->landmark_prior + l * size, size);
    for (size_t f = 0; f < self->favourite_count; f++)
        covariance[(first_favourite(self) + f) * diagonal] += spread->linear;
}

void rf_features_slopes(const rf_features *self, const double *weights, double *slopes) {
    const rf_coordinates *coordinates = &self->coordinates;
    double along_bulk = weights[RF_BULK_FEATURE];
    for (size_t i = 0; i < coordinates->count; i++) {
        slopes[i] = fold_sign(i) * weights[RF_FIRST_LINEAR_FEATURE + i % MOST_LINEAR];
        for (size_t f = 0; f < self->favourite_count; f++)
            slopes[i] += self->favourites[f] == i ? weights[first_favourite(self) + f] : 0;
        slopes[i] *= i < coordinates->numeric_count ? self->scales[i] : 1;
        along_bulk -= slopes[i] * self->loadings[i];
    }
    along_bulk *= self->bulk_scale;
    double through_mean = self->mean_scale * (coordinates->size == RF_NONE ? 1 + SIZE_SHARE : 1);
    for (size_t i = 0; i < coordinates->numeric_count; i++)
        slopes[i] += along_bulk * (through_mean / coordinates->numeric_count +
                                   (i == coordinates->size ? SIZE_SHARE : 0));
}
