/* A Gaussian belief about the weights of a probit model of one class against the rest. */
#pragma once

#include "engine/learning/codecs/bytes.h"

typedef struct {
    size_t width;
    double *mean, *covariance;
    double typical_variance; /* of a module's score */
} rf_posterior;

/* All its numbers are 0. */
rf_posterior *rf_posterior_new(size_t width);
void rf_posterior_free(rf_posterior *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_posterior, rf_posterior_free)

rf_posterior *rf_posterior_copy(const rf_posterior *self);

/* Learns one label, and returns the logarithm of the chance that it had given it. */
double rf_posterior_update(rf_posterior *self, const double *features, bool in_class,
                           double weight);

/* Makes it as sure as if each of its labels had come so many times, which may be below 1. */
void rf_posterior_sharpen(rf_posterior *self, double times);

/* Sets the typical variance from the features of one or more modules. */
void rf_posterior_gauge(rf_posterior *self, const double *features, size_t rows);

/* The chance that each row is in the class. It is never 0. */
void rf_posterior_chances(const rf_posterior *self, const double *features, size_t rows,
                          double *chances);

void rf_posterior_save(const rf_posterior *self, rf_writer *out);
rf_posterior *rf_posterior_load(size_t width, rf_reader *in);

/* Only what gives the chances. */
void rf_posterior_freeze(const rf_posterior *self, rf_writer *out);
rf_posterior *rf_posterior_thaw(size_t width, rf_reader *in);
