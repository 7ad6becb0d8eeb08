#include "engine/learning/learners/poisson/regression.h"

#include <glib.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"

enum { SLOPE_STEPS = 3, HALVINGS = 24 };

/* The bounds on log μ keep a risk strictly between 0 and 1, so that risks keep their order. */
static const double LEAST_LOG_MEAN = -30, GREATEST_LOG_MEAN = 3.5, GREATEST_SHIFT = 16;

rf_regression *rf_regression_new(size_t width) {
    rf_regression *self = g_new(rf_regression, 1);
    size_t cells = width * width;
    *self = (rf_regression){width, g_new0(double, width), g_new0(double, cells)};
    return self;
}

void rf_regression_free(rf_regression *self) {
    if (!self)
        return;
    g_free(self->weights);
    g_free(self->covariance);
    g_free(self);
}

void rf_regression_set_variance(rf_regression *self, size_t index, double variance) {
    for (size_t i = 0; i < self->width; i++)
        self->covariance[i * self->width + index] = self->covariance[index * self->width + i] =
            i == index ? variance : 0;
}

static double mean_of(double log_mean) {
    return rf_exp(CLAMP(log_mean, LEAST_LOG_MEAN, GREATEST_LOG_MEAN));
}

static double risk_of(double mean) {
    return mean < 1e-5 ? mean * (1 - mean / 2) : 1 - rf_exp(-mean);
}

double rf_regression_risk(const rf_regression *self, const double *inputs, double offset) {
    return risk_of(mean_of(offset + rf_dot(self->weights, inputs, self->width)));
}

/* Rows that were struck or not, whose log μ all move by one unknown shift. */
typedef struct {
    size_t rows;
    const double *log_means, *counts, *weights;
} shifted_rows;

typedef struct {
    double slope, information;
} derivatives;

/* Of the log likelihood: −μ for a clean row, and log(1 − exp(−μ)) for one that was struck. */
static derivatives derivatives_at(const shifted_rows *rows, double shift) {
    derivatives sum = {0};
    for (size_t r = 0; r < rows->rows; r++) {
        double mean = mean_of(rows->log_means[r] + shift), risk = risk_of(mean);
        double odds = mean * (1 - risk) / risk;
        sum.slope += rows->weights[r] * (rows->counts[r] > 0 ? odds : -mean);
        sum.information += rows->weights[r] * mean * odds;
    }
    return sum;
}

/* The likeliest shift, under a prior with mean 0. The log posterior is concave, so its slope falls
 * through zero once. */
static double likeliest_shift(const shifted_rows *rows, double variance) {
    double shift = 0, step = GREATEST_SHIFT;
    for (size_t i = 0; i < HALVINGS; i++) {
        step /= 2;
        shift += derivatives_at(rows, shift).slope * variance > shift ? step : -step;
    }
    return shift;
}

void rf_regression_learn_label(rf_regression *self, const double *inputs, double offset,
                               bool is_struck, double weight) {
    size_t width = self->width;
    g_autofree double *direction = g_new(double, width);
    for (size_t i = 0; i < width; i++)
        direction[i] = rf_dot(self->covariance + i * width, inputs, width);
    double variance = rf_dot(direction, inputs, width);
    if (!(variance > 0))
        return;
    double log_mean = offset + rf_dot(self->weights, inputs, width), count = is_struck;
    shifted_rows row = {1, &log_mean, &count, &weight};
    double shift = likeliest_shift(&row, variance);
    double information = derivatives_at(&row, shift).information;
    rf_add_scaled(self->weights, shift / variance, direction, width);
    rf_matrix_add_outer(self->covariance, -information / (1 + information * variance), direction,
                        width);
}

static void fill_log_means(const rf_regression *self, const rf_counted_rows *period,
                           double *log_means) {
    for (size_t r = 0; r < period->rows; r++)
        log_means[r] = period->offsets[r] +
                       rf_dot(self->weights, period->inputs + r * self->width, self->width);
}

/* Adds the gradient and the information of the multinomial likelihood, in which each of `defects`
 * falls on a row with the chance p ∝ weight·μ:
 *     Σ (weight·count − defects·p)·x   and   defects·(Σ p·x·xᵀ − x̄·x̄ᵀ), where x̄ = Σ p·x. */
static void add_evidence(const rf_regression *self, const rf_counted_rows *period, double defects,
                         double *gradient, double *information) {
    size_t width = self->width;
    g_autofree double *shares = g_new(double, period->rows);
    g_autofree double *centre = g_new0(double, width);
    fill_log_means(self, period, shares);
    double greatest = -INFINITY, total = 0;
    for (size_t r = 0; r < period->rows; r++)
        greatest = period->weights[r] > 0 ? MAX(greatest, shares[r]) : greatest;
    for (size_t r = 0; r < period->rows; r++)
        total += shares[r] = period->weights[r] * rf_exp(MIN(shares[r] - greatest, 0));
    for (size_t r = 0; r < period->rows; r++) {
        const double *inputs = period->inputs + r * width;
        double share = shares[r] / total;
        rf_add_scaled(gradient, period->weights[r] * period->counts[r] - defects * share, inputs,
                      width);
        rf_add_scaled(centre, share, inputs, width);
        rf_matrix_add_outer(information, defects * share, inputs, width);
    }
    rf_matrix_add_outer(information, -defects, centre, width);
}

/* Newton's method. No step moves a weight by more than 1, which keeps it from overshooting. */
static void learn_slopes(rf_regression *self, const rf_counted_rows *period, double defects) {
    size_t width = self->width, cells = width * width;
    g_autofree double *factor = g_memdup2(self->covariance, cells * sizeof(double));
    g_autofree double *precision = g_new(double, cells);
    g_autofree double *moved = g_new0(double, width);
    g_autofree double *step = g_new(double, width);
    if (!rf_cholesky(factor, width))
        return;
    rf_cholesky_invert(factor, width, precision);
    for (size_t turn = 0; turn < SLOPE_STEPS; turn++) {
        for (size_t i = 0; i < width; i++)
            step[i] = -rf_dot(precision + i * width, moved, width);
        memcpy(factor, precision, cells * sizeof *factor);
        add_evidence(self, period, defects, step, factor);
        if (!rf_cholesky(factor, width))
            return;
        rf_cholesky_solve(factor, width, step);
        double longest = 1;
        for (size_t i = 0; i < width; i++)
            longest = MAX(longest, fabs(step[i]));
        rf_add_scaled(moved, 1 / longest, step, width);
        rf_add_scaled(self->weights, 1 / longest, step, width);
    }
    rf_cholesky_invert(factor, width, self->covariance);
}

/* The counts' cube roots, scaled to the same total. Defects come in clusters, so by the counts
 * themselves a few large modules would decide the slopes, and the greatest risks be too great. */
static double *damped_counts(const rf_counted_rows *period, double defects) {
    double *damped = g_new0(double, period->rows);
    for (size_t r = 0; r < period->rows; r++)
        damped[r] = period->counts[r] > 0 ? rf_exp(rf_log(period->counts[r]) / 3) : 0;
    double scale = defects / rf_dot(damped, period->weights, period->rows);
    for (size_t r = 0; r < period->rows; r++)
        damped[r] *= scale;
    return damped;
}

void rf_regression_learn_counts(rf_regression *self, const rf_counted_rows *period) {
    double defects = 0, struck = 0;
    for (size_t r = 0; r < period->rows; r++) {
        defects += period->weights[r] * period->counts[r];
        struck += period->weights[r] * (period->counts[r] > 0);
    }
    if (defects > 0 && isfinite(defects)) {
        g_autofree double *counts = damped_counts(period, defects);
        rf_counted_rows damped = *period;
        damped.counts = counts;
        learn_slopes(self, &damped, defects);
    }
    g_autofree double *log_means = g_new(double, period->rows + 1);
    fill_log_means(self, period, log_means);
    shifted_rows rows = {period->rows, log_means, period->counts, period->weights};
    /* Modules that share a fix are no more evidence than that one fix. */
    double worth = defects < struck ? defects / struck : 1, variance = self->covariance[0];
    double shift = likeliest_shift(&rows, worth * variance);
    self->weights[0] += shift;
    rf_regression_set_variance(
        self, 0, 1 / (1 / variance + worth * derivatives_at(&rows, shift).information));
}
