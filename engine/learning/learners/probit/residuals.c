#include "engine/learning/learners/probit/residuals.h"

#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/learning/numeric/vector.h"

static const double SIZE_SHARE = 1.5; /* of the size in the bulk, against 1 for all the measures */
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

RF_INLINE double bulk_of(const rf_residuals *self, const double *z) {
    double mean = mean_of(self, z) * self->mean_scale;
    double size = self->coordinates.size == RF_NONE ? NAN : z[self->coordinates.size];
    return (mean + SIZE_SHARE * (isnan(size) ? mean : size) - self->bulk_centre) * self->bulk_scale;
}

/* Turns the rows' coordinates into residuals, and fills their bulks. */
RF_VECTORISED static void take_out_bulks(const rf_residuals *self, double *restrict z, size_t rows,
                                         double *restrict bulks) {
    size_t stride = self->coordinates.count, count = self->coordinates.numeric_count;
    const double *loadings = self->loadings, *scales = self->scales;
    for (size_t r = 0; r < rows; r++)
        bulks[r] = bulk_of(self, z + r * stride);
    for (size_t r = 0; r < rows; r++, z += stride)
        for (size_t i = 0; i < count; i++) {
            double residual = (z[i] - loadings[i] * bulks[r]) * scales[i];
            z[i] = isnan(residual) ? 0 : residual;
        }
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
static void fit_residuals(rf_residuals *self, double *z, size_t rows, double *bulks) {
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
    take_out_bulks(self, z, rows, bulks);
    for (size_t r = 0; r < rows; r++)
        self->variance += rf_dot(z + r * stride, z + r * stride, stride) / rows;
}

rf_residuals rf_residuals_of(const rf_schema *schema, const rf_block *basis) {
    rf_residuals self = {.coordinates = rf_coordinates_of(schema, basis)};
    size_t count = self.coordinates.count, rows = basis->rows;
    self.loadings = g_new0(double, count + 1);
    self.scales = g_new0(double, count + 1);
    g_autofree double *z = g_new(double, count *rows + RF_COORDINATES_SLACK);
    g_autofree double *bulks = g_new(double, rows + 1);
    rf_coordinates_read(&self.coordinates, basis, z);
    fit_bulk(&self, z, rows, bulks);
    fit_residuals(&self, z, rows, bulks);
    return self;
}

void rf_residuals_clear(rf_residuals *self) {
    rf_coordinates_clear(&self->coordinates);
    g_free(self->loadings);
    g_free(self->scales);
}

void rf_residuals_read(const rf_residuals *self, const rf_block *block, double *residuals,
                       double *bulks) {
    rf_coordinates_read(&self->coordinates, block, residuals);
    take_out_bulks(self, residuals, block->rows, bulks);
}

void rf_residuals_freeze(const rf_residuals *self, rf_writer *out) {
    rf_coordinates_freeze(&self->coordinates, out);
    RF_WRITE(out, self->mean_scale);
    RF_WRITE(out, self->bulk_centre);
    RF_WRITE(out, self->bulk_scale);
    RF_WRITE_ARRAY(out, self->loadings, self->coordinates.numeric_count);
    RF_WRITE_ARRAY(out, self->scales, self->coordinates.numeric_count);
}

rf_residuals rf_residuals_thaw(const rf_schema *schema, rf_reader *in) {
    rf_residuals self = {.coordinates = rf_coordinates_thaw(schema, in)};
    self.loadings = g_new0(double, self.coordinates.count + 1);
    self.scales = g_new0(double, self.coordinates.count + 1);
    rf_read_finite(in, &self.mean_scale, 1);
    rf_read_finite(in, &self.bulk_centre, 1);
    rf_read_finite(in, &self.bulk_scale, 1);
    rf_read_finite(in, self.loadings, self.coordinates.numeric_count);
    rf_read_finite(in, self.scales, self.coordinates.numeric_count);
    return self;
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
