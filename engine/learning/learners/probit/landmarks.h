/* A few points, likeness to which lets a linear model bend. */
#pragma once

#include "engine/learning/codecs/bytes.h"

enum { RF_MOST_LANDMARKS = 64 };

typedef struct {
    size_t count, dimensions;
    float *places; /* value i of landmark l is at [i * RF_MOST_LANDMARKS + l] */
    float decay;
    /* K⁻¹, for K the landmarks' likeness to each other. Weights with this covariance give a
     * Gaussian process whose covariance is that likeness. */
    double *prior;
} rf_landmarks;

/* Some points, `stride` apart; a borrowed view. The first dimension counts as several. */
typedef struct {
    double *values;
    size_t count, dimensions, stride;
} rf_point_list;

/* At the first `count` points. If `centred`, they are first moved to the centres of clusters of all
 * the points, and reach further. That fits more smoothly, which pays once labels are many. */
rf_landmarks rf_landmarks_among(const rf_point_list *points, size_t count, bool centred);
void rf_landmarks_clear(rf_landmarks *self);

/* Fills each point's likeness to each landmark, from 0 to 1. Both are `stride` apart. */
void rf_landmarks_liken(const rf_landmarks *self, const double *points, size_t count, size_t stride,
                        double *likeness);

/* Thawed ones have no `prior`. */
void rf_landmarks_freeze(const rf_landmarks *self, rf_writer *out);
rf_landmarks rf_landmarks_thaw(size_t dimensions, rf_reader *in);
