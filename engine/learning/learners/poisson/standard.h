/* Turns rows into standard scores among the modules at hand, so that one set of weights suits code
 * of any language, age and pace. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/table/block.h"

/* A numeric column has one score, of its signed logarithm. A discrete one has a few, which its
 * values share. In a very wide table the later columns share scores too. A missing cell scores 0.
 */
typedef struct rf_standard rf_standard;

/* Borrows the schema. */
rf_standard *rf_standard_new(const rf_schema *schema);
void rf_standard_free(rf_standard *self);

size_t rf_standard_width(const rf_standard *self);

/* The index of the column's first score. */
size_t rf_standard_place(const rf_standard *self, size_t column);

/* Starts again from these modules. */
void rf_standard_set(rf_standard *self, const rf_block *sample);

/* Adds these modules, if there are too few so far to go by. */
void rf_standard_top_up(rf_standard *self, const rf_block *rows);

enum { RF_STANDARD_ROWS = 64 };

/* Writes `width` scores for each of at most RF_STANDARD_ROWS rows, `stride` apart. */
void rf_standard_score(const rf_standard *self, const rf_block *block, size_t first, size_t rows,
                       double *scores, size_t stride);

/* The mean logarithm of the sizes, or 0 without any. */
double rf_standard_typical_log_size(const rf_standard *self);

/* The logarithm of the row's size. A missing size is typical, and none is far below that. */
double rf_standard_log_size(const rf_standard *self, const rf_block *block, size_t row);

void rf_standard_save(const rf_standard *self, rf_writer *out);
void rf_standard_load(rf_standard *self, rf_reader *in);
