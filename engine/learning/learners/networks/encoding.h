/* Turns cells into inputs of about unit size.
 *
 * A numeric column gives one input: its distance from the median, under a logarithm that tames long
 * tails, and standardised. A discrete one gives a 0 or 1 for each of its most frequent values. A
 * missing cell gives zeros, and a column that does not vary gives nothing. */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"
#include "engine/learning/learners/networks/inputs.h"

typedef struct rf_encoding rf_encoding;

rf_encoding *rf_encoding_new(const rf_training_set *set);
void rf_encoding_free(rf_encoding *self);

void rf_encoding_freeze(const rf_encoding *self, rf_writer *out);
rf_encoding *rf_encoding_thaw(const rf_schema *schema, rf_reader *in);

/* How many inputs it gives. */
size_t rf_encoding_width(const rf_encoding *self);

rf_inputs *rf_encoding_apply(const rf_encoding *self, const rf_block *block);

/* A name for each input, such as "loc" or "lang=c". The caller frees the list with g_strfreev. */
char **rf_encoding_names(const rf_encoding *self, const rf_legend *legend);
