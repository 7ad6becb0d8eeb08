/* The features that `probit` is linear in: φ = [1, bigness, residuals, likeness to landmarks, bands
 * of the bigness]. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/learners/probit/coordinates.h"

enum { RF_CONSTANT_FEATURE, RF_BIGNESS_FEATURE, RF_FIRST_LINEAR_FEATURE };

/* The prior variance that each group of features adds to a typical module's score. */
typedef struct {
    double constant, bigness, linear, landmarks, bands;
} rf_spread;

typedef struct rf_features rf_features;

/* `basis` may be empty. Its first rows become the landmarks, so it should be in random order. */
rf_features *rf_features_new(const rf_schema *schema, const rf_block *basis, bool for_many_labels);
void rf_features_free(rf_features *self);

size_t rf_features_width(const rf_features *self);
const rf_coordinates *rf_features_coordinates(const rf_features *self);

/* Where there are many coordinates, the prior spreads itself too thin for any one to be learned.
 * This gives those that stand out against the labels a feature of their own, and says whether they
 * are other ones than before, which voids all weights. */
bool rf_features_screen(rf_features *self, const rf_examples *examples, rf_class target);

/* The outcome of the last screening. */
void rf_features_save(const rf_features *self, rf_writer *out);
void rf_features_load(rf_features *self, rf_reader *in);

/* Only what gives the features. A thawed map cannot be screened, and has no spread. */
void rf_features_freeze(const rf_features *self, rf_writer *out);
rf_features *rf_features_thaw(const rf_schema *schema, rf_reader *in);

/* The landmarks are rows of the basis. */
size_t rf_features_landmark_count(const rf_features *self);

/* Fills `features` with `width` values for each row. */
void rf_features_compute(rf_features *self, const rf_block *block, double *features);

/* Adds the weights' prior covariance to a matrix of `width` by `width`. */
void rf_features_add_spread(const rf_features *self, const rf_spread *spread, double *covariance);

/* How fast a score with these weights rises along each coordinate, landmarks and bands aside. */
void rf_features_slopes(const rf_features *self, const double *weights, double *slopes);
