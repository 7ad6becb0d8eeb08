/* A Gaussian belief about the weights of a Poisson regression, and its two updates.
 *
 * A row is struck μ = exp(offset + weights·inputs) times on average, and so at least once with the
 * chance 1 − exp(−μ). Each update replaces the belief with the Laplace approximation of the
 * posterior. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The first input is 1, so the first weight is the base rate. Read and write the fields freely. */
typedef struct {
    size_t width;
    double *weights;
    double *covariance;
} rf_regression;

/* All zeros. */
rf_regression *rf_regression_new(size_t width);
void rf_regression_free(rf_regression *self);

/* Leaves the weight where it is, with this variance and no tie to the others. */
void rf_regression_set_variance(rf_regression *self, size_t index, double variance);

double rf_regression_risk(const rf_regression *self, const double *inputs, double offset);

/* Learns whether one row was struck. */
void rf_regression_learn_label(rf_regression *self, const double *inputs, double offset,
                               bool is_struck, double weight);

/* All the modules of one period, or a sample in which a row stands for `weight` of them. */
typedef struct {
    size_t rows;
    const double *inputs; /* `width` for each row */
    const double *offsets, *counts;
    const double *weights;
} rf_counted_rows;

/* The slopes learn where the period's defects fell, whatever their number. The base rate then
 * learns how many modules were struck, so that risks are calibrated even where counts are shares.
 */
void rf_regression_learn_counts(rf_regression *self, const rf_counted_rows *period);
