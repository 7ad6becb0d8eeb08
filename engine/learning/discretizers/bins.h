/* A division of the number line into bins: what a discretizer makes of one column. */
#pragma once

#include "engine/learning/codecs/bytes.h"

/* The cuts part the line into spans, each of which holds its upper end. Read the fields freely. */
typedef struct {
    size_t count; /* of bins; at least 1 */
    size_t cut_count;
    double *cuts;        /* rising, and followed by INFINITY */
    double *bin_of_span; /* from a rule, with NAN for no bin; NULL if each span is one bin */
    char **names;        /* from a rule; else NULL */
} rf_bins;

/* One bin for each span. Copies the cuts, which must not fall, dropping those that repeat. */
rf_bins *rf_bins_new(const double *cuts, size_t count);
void rf_bins_free(rf_bins *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_bins, rf_bins_free)

/* The cuts alone, so not the bins of a rule. */
void rf_bins_save(const rf_bins *self, rf_writer *out);
rf_bins *rf_bins_load(rf_reader *in);

/* The number of each value's bin: NAN for a missing value, and for one that a rule leaves out.
 * `numbers` may be `values`. */
void rf_bins_apply(const rf_bins *self, const double *values, size_t count, double *numbers);

/* A distinct name for each bin, such as "(0.5..3.5]". The caller frees the list with g_strfreev. */
char **rf_bins_names(const rf_bins *self);

/* A cut as it stands in those names. The caller frees it. */
char *rf_bins_cut_text(const rf_bins *self, size_t cut);
