/* The values that one column takes, and how often: the evidence for a goal's classes. */
#pragma once

#include "clients/formats/reading/file.h"
#include "clients/formats/text/vocabulary.h"

typedef struct {
    rf_names *values; /* in order of arrival; counting stops after RF_MAX_CLASSES + 1 of them */
    size_t counts[RF_MAX_CLASSES + 1];
    size_t rows;                     /* that are not missing */
    size_t sided;                    /* those whose value stands for clean or defective */
    bool sides[RF_SIDE_NEITHER + 1]; /* which sides there are values of */
    bool whole;                      /* it covers all of the input */
} rf_seen_values;

void rf_seen_values_clear(rf_seen_values *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_seen_values, rf_seen_values_clear)

/* Replaces the seen, which may be all zeros, with one of the first `most` rows. */
bool rf_count_values(rf_seen_values *self, rf_file *reader, const rf_file_column *column,
                     size_t most, GError **error);
