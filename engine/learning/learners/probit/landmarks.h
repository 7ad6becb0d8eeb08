/* A few points, likeness to which lets a linear model bend. */
#pragma once

#include <stddef.h>

enum { RF_MOST_LANDMARKS = 64 };

typedef struct {
    size_t count, dimensions;
    float *places; /* value i of landmark l is at [i * RF_MOST_LANDMARKS + l] */
    float decay;
    /* K⁻¹, for K the landmarks' likeness to each other. Weights with this covariance give a
     * Gaussian process whose covariance is that likeness. */
    double *prior;
} rf_landmarks;

/* `points` holds them one after another, `stride` apart. The first dimension counts as several. */
rf_landmarks rf_landmarks_at(const double *points, size_t count, size_t dimensions, size_t stride);
void rf_landmarks_clear(rf_landmarks *self);

/* Fills a point's likeness to each landmark, from 0 to 1. */
void rf_landmarks_liken(const rf_landmarks *self, const double *point, double *likeness);
