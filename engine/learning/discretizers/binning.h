/* The bins of all the numeric columns of a table. */
#pragma once

#include "engine/learning/discretizers/discretizer.h"
#include "engine/learning/table/frame.h"

/* Read the fields freely. */
typedef struct {
    size_t columns;
    rf_bins **bins;   /* by column; NULL for one that is left as it is */
    double **typical; /* by column and bin, a value that stands for it; NULL to use its number */
} rf_binning;

/* It leaves every column as it is. */
rf_binning *rf_binning_new(size_t columns);
void rf_binning_free(rf_binning *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_binning, rf_binning_free)

/* Finds one column's bins. With `keeps_scale`, a bin's typical value will stand for its cells. */
void rf_binning_fit(rf_binning *self, size_t column, const rf_discretizer *discretizer,
                    const rf_examples *rows, size_t class_count, bool keeps_scale);

/* Replaces the frame's rows with the block's, binned, and returns them. */
rf_block rf_binning_apply(const rf_binning *self, const rf_block *block, rf_frame *frame);

/* `load` needs the discretizer that was fitted. */
void rf_binning_save(const rf_binning *self, rf_writer *out);
void rf_binning_load(rf_binning *self, const rf_discretizer *discretizer, rf_reader *in);
