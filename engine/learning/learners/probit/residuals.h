/* Parts a row into its bigness, a standard score of how big it is on all its measures and on its
 * size most, and its residuals: what is left of each coordinate once the bigness is known.
 *
 * Most measures of code mostly repeat its size. Left as they are, a few labels could cancel the
 * bigness through them, and what is particular to each would be drowned. */
#pragma once

#include "engine/learning/learners/probit/coordinates.h"

typedef struct {
    rf_coordinates coordinates;
    double mean_scale, bigness_centre, bigness_scale;
    double *loadings, *scales; /* a residual is (coordinate − loading·bigness)·scale */
    double variance;           /* of all the residuals together */
} rf_residuals;

rf_residuals rf_residuals_of(const rf_schema *schema, const rf_block *basis);
void rf_residuals_clear(rf_residuals *self);

/* Fills each row's bigness, and its residuals as rf_coordinates_read does, but 0 for a missing
 * cell. */
void rf_residuals_read(const rf_residuals *self, const rf_block *block, double *residuals,
                       double *bignesses);

void rf_residuals_freeze(const rf_residuals *self, rf_writer *out);
rf_residuals rf_residuals_thaw(const rf_schema *schema, rf_reader *in);

/* Turns a score's weights on the residuals, and on the bigness, into its slopes along the
 * coordinates. */
void rf_residuals_to_slopes(const rf_residuals *self, double bigness_weight, double *weights);
