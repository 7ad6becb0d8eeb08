/* Summaries of samples, entropy, and tests. Samples hold no NAN; an empty one gives NAN. */
#pragma once

#include <math.h>
#include <stddef.h>

double rf_sum(const double *values, size_t count);
double rf_mean(const double *values, size_t count);

/* Divided by count − 1; NAN for fewer than two values. */
double rf_variance(const double *values, size_t count);

/* The value at `share` of the way through rising values, interpolated between neighbours. */
double rf_quantile(const double *sorted, size_t count, double share);

/* Of values in any order, which it leaves as they are. */
double rf_median(const double *values, size_t count);

/* x·log₂x, and 0 for an x that is not above 0. */
static inline double rf_x_log2_x(double x) {
    return x > 0 ? x * log2(x) : 0;
}

/* In bits, of the distribution that the weights give; 0 if they are all 0. */
double rf_entropy(const double *weights, size_t count);

/* The chance that a standard normal variable is below z. */
static inline double rf_normal_below(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

typedef struct {
    double u; /* the pairs in which the first sample is greater, with ties as halves */
    double p; /* two-sided */
} rf_rank_test;

/* The Mann-Whitney test of two rising samples. p is exact if one has at most 8 values and nothing
 * ties; else it is the normal approximation, corrected for ties and for continuity. */
rf_rank_test rf_mann_whitney(const double *first, size_t first_count, const double *second,
                             size_t second_count);
