/* The values that one column takes, and how often: the evidence for a goal's classes. */
#pragma once

#include "clients/formats/reader.h"
#include "clients/formats/vocabulary.h"

typedef struct {
    rf_names *values; /* in order of arrival; counting stops after RF_MAX_CLASSES + 1 of them */
    size_t counts[RF_MAX_CLASSES + 1];
    size_t rows;                     /* that are not missing */
    size_t sided;                    /* those whose value stands for clean or defective */
    bool sides[RF_SIDE_NEITHER + 1]; /* which sides there are values of */
    bool whole;                      /* it covers all of the input */
} rf_census;

void rf_census_clear(rf_census *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_census, rf_census_clear)

/* Replaces the census, which may be all zeros, with one of the first `most` rows. */
bool rf_census_take(rf_census *self, rf_file *reader, const rf_file_column *column, size_t most,
                    GError **error);
