#include "engine/learning/learners/probit/residuals.h"

#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/learning/numeric/vector.h"

static const double SIZE_SHARE = 1.5; /* of the size in the bulk, against 1 for all the measures */
static const double LEAST_SPREAD =
    0.05; /* added to a residual's variance, lest noise be magnified */

/* The mean of the numeric coordinates that are present. */
RF_INLINE double mean_of(const rf_residuals *self, const double *z) {
    double sum = 0;
    size_t present = 0;
    for (size_t i = 0; i < self->coordinates.numeric_count; i++) {
        sum += isnan(z[i]) ? 0 : z[i];
        present += !isnan(z[i]);
    }
    return present ? sum / present : 0;
}

RF_INLINE double bulk_of(const rf_residuals *self, const double *z) {
    double mean = mean_of(self, z) * self->mean_scale;
    double size = self->coordinates.size == RF_NONE ? NAN : z[self->coordinates.size];
    return (mean + SIZE_SHARE * (isnan(size) ? mean : size) - self->bulk_centre) * self->bulk_scale;
}

/* Turns coordinates into residuals, and returns the bulk. */
RF_VECTORISED static double take_out_bulk(const rf_residuals *self, double *restrict z) {
    double bulk = bulk_of(self, z);
    for (size_t i = 0; i < self->coordinates.numeric_count; i++) {
        double residual = (z[i] - self->loadings[i] * bulk) * self->scales[i];
        z[i] = isnan(residual) ? 0 : residual;
    }
    return bulk;
}

static double inverse_deviation(const double *values, size_t count) {
    double variance = rf_variance(values, count);
    return variance > 1e-6 ? 1 / sqrt(variance) : 0;
}

static void fit_bulk(rf_residuals *self, const double *z, size_t rows, double *bulks) {
    size_t stride = self->coordinates.count;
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

/* Regresses each numeric coordinate on the bulk. */
static void fit_residuals(rf_residuals *self, double *z, size_t rows, const double *bulks) {
    size_t stride = self->coordinates.count, count = self->coordinates.numeric_count;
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
        take_out_bulk(self, z + r * stride);
        self->variance += rf_dot(z + r * stride, z + r * stride, stride) / rows;
    }
}

rf_residuals rf_residuals_of(const rf_schema *schema, const rf_block *basis) {
    rf_residuals self = {.coordinates = rf_coordinates_of(schema, basis)};
    size_t count = self.coordinates.count, rows = basis->rows;
    self.loadings = g_new0(double, count + 1);
    self.scales = g_new0(double, count + 1);
    g_autofree double *z = g_new(double, count *rows + 1);
    g_autofree double *bulks = g_new(double, rows + 1);
    for (size_t r = 0; r < rows; r++)
        rf_coordinates_read(&self.coordinates, basis, r, z + r * count);
    fit_bulk(&self, z, rows, bulks);
    fit_residuals(&self, z, rows, bulks);
    return self;
}

void rf_residuals_clear(rf_residuals *self) {
    rf_coordinates_clear(&self->coordinates);
    g_free(self->loadings);
    g_free(self->scales);
}

double rf_residuals_read(const rf_residuals *self, const rf_block *block, size_t row,
                         double *residuals) {
    rf_coordinates_read(&self->coordinates, block, row, residuals);
    return take_out_bulk(self, residuals);
}

void rf_residuals_to_slopes(const rf_residuals *self, double bulk_weight, double *weights) {
    size_t count = self->coordinates.numeric_count, size = self->coordinates.size;
    for (size_t i = 0; i < count; i++) {
        weights[i] *= self->scales[i];
        bulk_weight -= weights[i] * self->loadings[i];
    }
    double through_mean = self->mean_scale * (size == RF_NONE ? 1 + SIZE_SHARE : 1) / count;
    for (size_t i = 0; i < count; i++)
        weights[i] += bulk_weight * self->bulk_scale * (through_mean + (i == size) * SIZE_SHARE);
}
