#include "engine/learning/learners/probit/features.h"

#include "engine/learning/learners/probit/landmarks.h"
#include "engine/learning/learners/probit/residuals.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/sort.h"

enum {
    MOST_LINEAR = 116,    /* more residuals share features, as an update costs the width squared */
    FEW_COORDINATES = 48, /* so many need no screening */
    FAVOURITES = 8,
    BANDS = 6,
    LANDMARKS = RF_MOST_LANDMARKS - 4, /* twenty columns then fill a whole number of vectors */
    SCREENED_ROWS = 512,
};

static const double BAND_SPACING = 0.6;

struct rf_features {
    rf_residuals residuals;
    rf_landmarks landmarks;
    size_t linear_count, favourite_count;
    size_t first_likeness, first_band, first_favourite, width;
    uint32_t favourites[FAVOURITES]; /* coordinates, or RF_NONE for a feature that is always 0 */
    double *row;                     /* room for one row's residuals */
};

/* Residuals that share a feature enter it with signs that look random, so that on average they
 * neither add up nor cancel. */
static double fold_sign(size_t coordinate) {
    return coordinate >= MOST_LINEAR && (coordinate * 0x9e3779b97f4a7c15U) >> 63 ? -1 : 1;
}

/* Fills the features that come before the likenesses. */
static void compute_linear(rf_features *self, const rf_block *block, size_t row, double *features) {
    size_t count = self->residuals.coordinates.count;
    features[RF_CONSTANT_FEATURE] = 1;
    features[RF_BULK_FEATURE] = rf_residuals_read(&self->residuals, block, row, self->row);
    double *linear = features + RF_FIRST_LINEAR_FEATURE;
    memcpy(linear, self->row, self->linear_count * sizeof *linear);
    for (size_t lap = MOST_LINEAR; lap < count; lap += MOST_LINEAR)
        for (size_t i = 0; i < MIN(MOST_LINEAR, count - lap); i++)
            linear[i] += fold_sign(lap + i) * self->row[lap + i];
}

/* Overlapping triangles across the usual range of the bulk, for classes that lie between others. */
static void compute_bands(double bulk, double *bands) {
    double place = bulk / BAND_SPACING + (BANDS - 1) / 2.0;
    for (int b = 0; b < BANDS; b++) {
        double nearness = 1 - fabs(place - b);
        bands[b] = nearness > 0 ? nearness : 0;
    }
}

rf_features *rf_features_new(const rf_schema *schema, const rf_block *basis) {
    rf_features *self = g_new0(rf_features, 1);
    self->residuals = rf_residuals_of(schema, basis);
    size_t count = self->residuals.coordinates.count;
    size_t landmark_count = count ? MIN(basis->rows, LANDMARKS) : 0;
    self->linear_count = MIN(count, MOST_LINEAR);
    self->favourite_count = count > FEW_COORDINATES ? FAVOURITES : 0;
    self->first_likeness = RF_FIRST_LINEAR_FEATURE + self->linear_count;
    self->first_band = self->first_likeness + landmark_count;
    self->first_favourite = self->first_band + BANDS;
    self->width = (self->first_favourite + self->favourite_count + 7) / 8 * 8;
    memset(self->favourites, 0xff, sizeof self->favourites);
    self->row = g_new(double, count + 1);

    g_autofree double *points = g_new(double, (landmark_count + 1) * self->width);
    for (size_t l = 0; l < landmark_count; l++)
        compute_linear(self, basis, l, points + l * self->width);
    self->landmarks = rf_landmarks_at(points + RF_BULK_FEATURE, landmark_count,
                                      1 + self->linear_count, self->width);
    return self;
}

void rf_features_free(rf_features *self) {
    if (!self)
        return;
    rf_residuals_clear(&self->residuals);
    rf_landmarks_clear(&self->landmarks);
    g_free(self->row);
    g_free(self);
}

size_t rf_features_width(const rf_features *self) {
    return self->width;
}

const rf_coordinates *rf_features_coordinates(const rf_features *self) {
    return &self->residuals.coordinates;
}

void rf_features_compute(rf_features *self, const rf_block *block, double *features) {
    for (size_t r = 0; r < block->rows; r++, features += self->width) {
        memset(features + self->width - 8, 0, 8 * sizeof *features);
        compute_linear(self, block, r, features);
        rf_landmarks_liken(&self->landmarks, features + RF_BULK_FEATURE,
                           features + self->first_likeness);
        compute_bands(features[RF_BULK_FEATURE], features + self->first_band);
        for (size_t f = 0; f < self->favourite_count; f++)
            features[self->first_favourite + f] =
                self->favourites[f] == RF_NONE ? 0 : self->row[self->favourites[f]];
    }
}

/* Minus n·r² for each residual's correlation r with the class, which is χ² if they are unrelated.
 */
static double *weaknesses_of(rf_features *self, const rf_examples *examples, rf_class target) {
    size_t count = self->residuals.coordinates.count,
           rows = MIN(examples->block.rows, SCREENED_ROWS);
    g_autofree double *sums = g_new0(double, 3 * count);
    double *in_class = sums + count, *squares = sums + 2 * count, hits = 0;
    for (size_t r = 0; r < rows; r++) {
        rf_residuals_read(&self->residuals, &examples->block, r, self->row);
        hits += examples->classes[r] == target;
        rf_add_scaled(sums, 1, self->row, count);
        rf_add_scaled(in_class, examples->classes[r] == target, self->row, count);
        for (size_t i = 0; i < count; i++)
            squares[i] += self->row[i] * self->row[i];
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
    size_t count = self->residuals.coordinates.count;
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
        if (self->favourites[f] >= self->residuals.coordinates.count)
            self->favourites[f] = RF_NONE;
}

void rf_features_add_spread(const rf_features *self, const rf_spread *spread, double *covariance) {
    size_t diagonal = self->width + 1, count = self->landmarks.count;
    covariance[RF_CONSTANT_FEATURE * diagonal] += spread->constant;
    covariance[RF_BULK_FEATURE * diagonal] += spread->bulk;
    for (size_t i = RF_FIRST_LINEAR_FEATURE; i < self->first_likeness; i++)
        covariance[i * diagonal] += spread->linear / MAX(self->residuals.variance, 1);
    for (size_t l = 0; l < count; l++)
        rf_add_scaled(covariance + self->first_likeness * diagonal + l * self->width,
                      spread->landmarks, self->landmarks.prior + l * count, count);
    for (size_t b = 0; b < BANDS; b++)
        covariance[(self->first_band + b) * diagonal] += spread->bands;
    for (size_t f = 0; f < self->favourite_count; f++)
        covariance[(self->first_favourite + f) * diagonal] += spread->linear / 4;
}

void rf_features_slopes(const rf_features *self, const double *weights, double *slopes) {
    for (size_t i = 0; i < self->residuals.coordinates.count; i++)
        slopes[i] = fold_sign(i) * weights[RF_FIRST_LINEAR_FEATURE + i % MOST_LINEAR];
    for (size_t f = 0; f < self->favourite_count; f++)
        if (self->favourites[f] != RF_NONE)
            slopes[self->favourites[f]] += weights[self->first_favourite + f];
    rf_residuals_to_slopes(&self->residuals, weights[RF_BULK_FEATURE], slopes);
}
