/* A normal distribution for each class and numeric column, from running weighted moments. */
#pragma once

#include "engine/learning/learners/learner.h"

enum { RF_DENSITY_ROWS = 32 };

/* Of some rows in one class: scale * e^power, times a factor that all classes share. Keeping the
 * two apart saves a log for each row. */
typedef struct {
    double scales[RF_DENSITY_ROWS], powers[RF_DENSITY_ROWS];
} rf_densities;

typedef struct rf_gaussians rf_gaussians;

rf_gaussians *rf_gaussians_new(const rf_schema *schema);
void rf_gaussians_free(rf_gaussians *self);

/* A cell that dwarfs all others of its column is left out. */
void rf_gaussians_learn(rf_gaussians *self, const rf_examples *examples);

/* The densities of the numeric cells of up to RF_DENSITY_ROWS rows, for each class up to the last
 * one learned. They are the caller's to change until the next call. */
rf_densities *rf_gaussians_weigh(rf_gaussians *self, const rf_block *rows);

/* One line for each column: the mean and the deviation in each class. */
void rf_gaussians_describe(const rf_gaussians *self, GString *words);

void rf_gaussians_save(const rf_gaussians *self, rf_writer *out);
void rf_gaussians_load(rf_gaussians *self, size_t class_count, rf_reader *in);
