/* A normal distribution for each class and numeric column, from running weighted moments. */
#pragma once

#include "engine/learners/learner.h"

typedef struct rf_gaussians rf_gaussians;

rf_gaussians *rf_gaussians_new(const rf_schema *schema);
void rf_gaussians_free(rf_gaussians *self);

void rf_gaussians_learn(rf_gaussians *self, const rf_examples *examples);

/* Sets `answers->chances`, for each class up to the last one learned, to the log of the class's
 * prior times the density of the row's numeric cells, less a term that all classes share. */
void rf_gaussians_weigh(rf_gaussians *self, const double *priors, const rf_block *block,
                        const rf_answers *answers);

/* One line for each column: the mean and the deviation in each class. */
void rf_gaussians_describe(const rf_gaussians *self, GString *words);

void rf_gaussians_save(const rf_gaussians *self, rf_writer *out);
void rf_gaussians_load(rf_gaussians *self, rf_reader *in);
