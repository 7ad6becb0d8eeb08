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
    TILE_ROWS = 16,
};

static const double BAND_SPACING = 0.6;

struct rf_features {
    rf_residuals residuals;
    rf_landmarks landmarks;
    size_t linear_count, favourite_count;
    size_t first_likeness, first_band, first_favourite, width;
    uint32_t favourites[FAVOURITES]; /* coordinates, or RF_NONE for a feature that is always 0 */
    double *tile;                    /* room for the residuals of TILE_ROWS rows */
};

/* Residuals that share a feature enter it with signs that look random, so that on average they
 * neither add up nor cancel. */
static double fold_sign(size_t coordinate) {
    return coordinate >= MOST_LINEAR && (coordinate * 0x9e3779b97f4a7c15U) >> 63 ? -1 : 1;
}

/* Fills the features of a tile's rows that come before the likenesses. */
static void compute_linear(rf_features *self, const rf_block *tile, double *features) {
    size_t count = self->residuals.coordinates.count;
    double bignesses[TILE_ROWS];
    rf_residuals_read(&self->residuals, tile, self->tile, bignesses);
    for (size_t r = 0; r < tile->rows; r++, features += self->width) {
        const double *residuals = self->tile + r * count;
        double *linear = features + RF_FIRST_LINEAR_FEATURE;
        memset(features + self->width - 8, 0, 8 * sizeof *features);
        features[RF_CONSTANT_FEATURE] = 1;
        features[RF_BIGNESS_FEATURE] = bignesses[r];
        memcpy(linear, residuals, self->linear_count * sizeof *linear);
        for (size_t lap = MOST_LINEAR; lap < count; lap += MOST_LINEAR)
            for (size_t i = 0; i < MIN(MOST_LINEAR, count - lap); i++)
                linear[i] += fold_sign(lap + i) * residuals[lap + i];
    }
}

/* Overlapping triangles across the usual range of bigness, for classes that lie between others. */
RF_INLINE void compute_bands(double bigness, double *bands) {
    double place = bigness / BAND_SPACING + (BANDS - 1) / 2.0;
    for (int b = 0; b < BANDS; b++) {
        double nearness = 1 - fabs(place - b);
        bands[b] = nearness > 0 ? nearness : 0;
    }
}

static size_t linear_count_of(const rf_residuals *residuals) {
    return MIN(residuals->coordinates.count, MOST_LINEAR);
}

/* All but the landmarks. Takes the residuals. */
static rf_features *lay_out(rf_residuals residuals, size_t landmark_count) {
    rf_features *self = g_new0(rf_features, 1);
    size_t count = residuals.coordinates.count;
    self->residuals = residuals;
    self->linear_count = linear_count_of(&residuals);
    self->favourite_count = count > FEW_COORDINATES ? FAVOURITES : 0;
    self->first_likeness = RF_FIRST_LINEAR_FEATURE + self->linear_count;
    self->first_band = self->first_likeness + landmark_count;
    self->first_favourite = self->first_band + BANDS;
    self->width = (self->first_favourite + self->favourite_count + 7) / 8 * 8;
    memset(self->favourites, 0xff, sizeof self->favourites);
    self->tile = g_new(double, TILE_ROWS *count + RF_COORDINATES_SLACK);
    return self;
}

rf_features *rf_features_new(const rf_schema *schema, const rf_block *basis, bool for_many_labels) {
    rf_residuals residuals = rf_residuals_of(schema, basis);
    size_t landmark_count = residuals.coordinates.count ? MIN(basis->rows, LANDMARKS) : 0;
    rf_features *self = lay_out(residuals, landmark_count);
    size_t rows = for_many_labels ? basis->rows : landmark_count;
    g_autofree double *linear = g_new(double, (rows + 1) * self->width);
    for (size_t first = 0; first < rows; first += TILE_ROWS) {
        rf_block tile = rf_block_slice(basis, first, MIN(rows - first, TILE_ROWS));
        compute_linear(self, &tile, linear + first * self->width);
    }
    rf_point_list points = {linear + RF_BIGNESS_FEATURE, rows, 1 + self->linear_count, self->width};
    self->landmarks = rf_landmarks_among(&points, landmark_count, for_many_labels);
    return self;
}

void rf_features_free(rf_features *self) {
    if (!self)
        return;
    rf_residuals_clear(&self->residuals);
    rf_landmarks_clear(&self->landmarks);
    g_free(self->tile);
    g_free(self);
}

size_t rf_features_width(const rf_features *self) {
    return self->width;
}

const rf_coordinates *rf_features_coordinates(const rf_features *self) {
    return &self->residuals.coordinates;
}

size_t rf_features_landmark_count(const rf_features *self) {
    return self->landmarks.count;
}

RF_VECTORISED static void compute_tile(rf_features *self, const rf_block *tile, double *features) {
    compute_linear(self, tile, features);
    rf_landmarks_liken(&self->landmarks, features + RF_BIGNESS_FEATURE, tile->rows, self->width,
                       features + self->first_likeness);
    for (size_t r = 0; r < tile->rows; r++, features += self->width) {
        const double *residuals = self->tile + r * self->residuals.coordinates.count;
        compute_bands(features[RF_BIGNESS_FEATURE], features + self->first_band);
        for (size_t f = 0; f < self->favourite_count; f++)
            features[self->first_favourite + f] =
                self->favourites[f] == RF_NONE ? 0 : residuals[self->favourites[f]];
    }
}

void rf_features_compute(rf_features *self, const rf_block *block, double *features) {
    for (size_t first = 0; first < block->rows; first += TILE_ROWS) {
        rf_block tile = rf_block_slice(block, first, MIN(block->rows - first, TILE_ROWS));
        compute_tile(self, &tile, features + first * self->width);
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
        rf_block row = rf_block_slice(&examples->block, r, 1);
        rf_residuals_read(&self->residuals, &row, self->tile, &(double){0});
        hits += examples->classes[r] == target;
        rf_add_scaled(sums, 1, self->tile, count);
        rf_add_scaled(in_class, examples->classes[r] == target, self->tile, count);
        for (size_t i = 0; i < count; i++)
            squares[i] += self->tile[i] * self->tile[i];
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
        in->failed |= self->favourites[f] != RF_NONE &&
                      self->favourites[f] >= self->residuals.coordinates.count;
}

void rf_features_freeze(const rf_features *self, rf_writer *out) {
    rf_residuals_freeze(&self->residuals, out);
    rf_landmarks_freeze(&self->landmarks, out);
    rf_features_save(self, out);
}

rf_features *rf_features_thaw(const rf_schema *schema, rf_reader *in) {
    rf_residuals residuals = rf_residuals_thaw(schema, in);
    rf_landmarks landmarks = rf_landmarks_thaw(1 + linear_count_of(&residuals), in);
    rf_features *self = lay_out(residuals, landmarks.count);
    self->landmarks = landmarks;
    rf_features_load(self, in);
    return self;
}

void rf_features_add_spread(const rf_features *self, const rf_spread *spread, double *covariance) {
    size_t diagonal = self->width + 1, count = self->landmarks.count;
    covariance[RF_CONSTANT_FEATURE * diagonal] += spread->constant;
    covariance[RF_BIGNESS_FEATURE * diagonal] += spread->bigness;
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
    rf_residuals_to_slopes(&self->residuals, weights[RF_BIGNESS_FEATURE], slopes);
}
