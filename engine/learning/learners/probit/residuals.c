#include "engine/learning/learners/probit/residuals.h"

#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/learning/numeric/vector.h"

/* The size's share in the bigness, against 1 for all the measures. */
static const double SIZE_SHARE = 1.5;
static const double LEAST_SPREAD =
    0.05; /* added to a residual's variance, lest noise be magnified */

/* The mean of the numeric coordinates that are present. */
RF_INLINE double mean_of(const rf_residuals *self, const double *z) {
    size_t count = self->coordinates.numeric_count;
    rf_f64x4 sums = {0}, counts = {0};
    for (size_t i = 0; i < count; i += 4) {
        rf_f64x4 four = *(const rf_f64x4 *)(z + i);
        rf_i64x4 counted = rf_numbers(four) & ((rf_i64x4){0, 1, 2, 3} < (int64_t)(count - i));
        sums += rf_or_zero(counted, four);
        counts += rf_or_zero(counted, (rf_f64x4){1, 1, 1, 1});
    }
    double present = rf_sum_of_lanes(counts);
    return present > 0 ? rf_sum_of_lanes(sums) / present : 0;
}

RF_INLINE double bigness_of(const rf_residuals *self, const double *z) {
    double mean = mean_of(self, z) * self->mean_scale;
    double size = self->coordinates.size == RF_NONE ? NAN : z[self->coordinates.size];
    return (mean + SIZE_SHARE * (isnan(size) ? mean : size) - self->bigness_centre) *
           self->bigness_scale;
}

/* Turns the rows' coordinates into residuals, and fills their bignesses. */
RF_VECTORISED static void take_out_bignesses(const rf_residuals *self, double *restrict z,
                                             size_t rows, double *restrict bignesses) {
    size_t stride = self->coordinates.count, count = self->coordinates.numeric_count;
    const double *loadings = self->loadings, *scales = self->scales;
    for (size_t r = 0; r < rows; r++)
        bignesses[r] = bigness_of(self, z + r * stride);
    for (size_t r = 0; r < rows; r++, z += stride)
        for (size_t i = 0; i < count; i++) {
            double residual = (z[i] - loadings[i] * bignesses[r]) * scales[i];
            z[i] = isnan(residual) ? 0 : residual;
        }
}

static double inverse_deviation(const double *values, size_t count) {
    double variance = rf_variance(values, count);
    return variance > 1e-6 ? 1 / sqrt(variance) : 0;
}

static void fit_bigness(rf_residuals *self, const double *z, size_t rows, double *bignesses) {
    size_t stride = self->coordinates.count;
    for (size_t r = 0; r < rows; r++)
        bignesses[r] = mean_of(self, z + r * stride);
    self->mean_scale = inverse_deviation(bignesses, rows);
    self->bigness_scale = 1;
    for (size_t r = 0; r < rows; r++)
        bignesses[r] = bigness_of(self, z + r * stride);
    self->bigness_centre = rows ? rf_mean(bignesses, rows) : 0;
    self->bigness_scale = inverse_deviation(bignesses, rows);
    for (size_t r = 0; r < rows; r++)
        bignesses[r] = (bignesses[r] - self->bigness_centre) * self->bigness_scale;
}

/* Regresses each numeric coordinate on the bigness. */
static void fit_residuals(rf_residuals *self, double *z, size_t rows, double *bignesses) {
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
            sums[i].zb += value * bignesses[r];
            sums[i].bb += bignesses[r] * bignesses[r];
        }
    for (size_t i = 0; i < count; i++) {
        self->loadings[i] = sums[i].zb / (sums[i].bb + 1e-6);
        double variance = (sums[i].zz - self->loadings[i] * sums[i].zb) / sums[i].rows;
        self->scales[i] = 1 / sqrt(variance + LEAST_SPREAD);
    }
    g_free(sums);
    take_out_bignesses(self, z, rows, bignesses);
    for (size_t r = 0; r < rows; r++)
        self->variance += rf_dot(z + r * stride, z + r * stride, stride) / rows;
}

rf_residuals rf_residuals_of(const rf_schema *schema, const rf_block *basis) {
    rf_residuals self = {.coordinates = rf_coordinates_of(schema, basis)};
    size_t count = self.coordinates.count, rows = basis->rows;
    self.loadings = g_new0(double, count + 1);
    self.scales = g_new0(double, count + 1);
    g_autofree double *z = g_new(double, count *rows + RF_COORDINATES_SLACK);
    g_autofree double *bignesses = g_new(double, rows + 1);
    rf_coordinates_read(&self.coordinates, basis, z);
    fit_bigness(&self, z, rows, bignesses);
    fit_residuals(&self, z, rows, bignesses);
    return self;
}

void rf_residuals_clear(rf_residuals *self) {
    rf_coordinates_clear(&self->coordinates);
    g_free(self->loadings);
    g_free(self->scales);
}

void rf_residuals_read(const rf_residuals *self, const rf_block *block, double *residuals,
                       double *bignesses) {
    rf_coordinates_read(&self->coordinates, block, residuals);
    take_out_bignesses(self, residuals, block->rows, bignesses);
}

void rf_residuals_freeze(const rf_residuals *self, rf_writer *out) {
    rf_coordinates_freeze(&self->coordinates, out);
    RF_WRITE(out, self->mean_scale);
    RF_WRITE(out, self->bigness_centre);
    RF_WRITE(out, self->bigness_scale);
    RF_WRITE_ARRAY(out, self->loadings, self->coordinates.numeric_count);
    RF_WRITE_ARRAY(out, self->scales, self->coordinates.numeric_count);
}

rf_residuals rf_residuals_thaw(const rf_schema *schema, rf_reader *in) {
    rf_residuals self = {.coordinates = rf_coordinates_thaw(schema, in)};
    self.loadings = g_new0(double, self.coordinates.count + 1);
    self.scales = g_new0(double, self.coordinates.count + 1);
    rf_read_finite(in, &self.mean_scale, 1);
    rf_read_finite(in, &self.bigness_centre, 1);
    rf_read_finite(in, &self.bigness_scale, 1);
    rf_read_finite(in, self.loadings, self.coordinates.numeric_count);
    rf_read_finite(in, self.scales, self.coordinates.numeric_count);
    return self;
}

void rf_residuals_to_slopes(const rf_residuals *self, double bigness_weight, double *weights) {
    size_t count = self->coordinates.numeric_count, size = self->coordinates.size;
    for (size_t i = 0; i < count; i++) {
        weights[i] *= self->scales[i];
        bigness_weight -= weights[i] * self->loadings[i];
    }
    double through_mean = self->mean_scale * (size == RF_NONE ? 1 + SIZE_SHARE : 1) / count;
    for (size_t i = 0; i < count; i++)
        weights[i] +=
            bigness_weight * self->bigness_scale * (through_mean + (i == size) * SIZE_SHARE);
}
