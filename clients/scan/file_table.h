/* The source files of one commit as rows of measures, ready to be put. */
#pragma once

#include "clients/scan/activity.h"
#include "clients/scan/contents.h"
#include "clients/scan/row_form.h"
#include "proto/batch.h"

typedef struct {
    size_t reach, later_reach; /* as for rf_activity_new, and set by the caller */
    size_t rows;
    rf_names *ids;   /* paths, or for a lesson "PATH@COMMIT:HASH" */
    rf_names *paths; /* as UTF-8 */
    rf_names *blobs;
    double *measures[RF_MEASURE_COUNT];
    double *blob_numbers, *bugspots;
    double *fixed_later; /* 0 or 1 */
    size_t fixed_count;
    size_t kind_counts[RF_FILE_KIND_COUNT]; /* of all the commit's files */
} rf_file_table;

/* `commit` is NULL for files that are to be ranked, and else goes into the ids. */
rf_file_table *rf_file_table_new(const rf_listing *tree, rf_cache *contents,
                                 const rf_activity *activity, const char *commit);
void rf_file_table_free(rf_file_table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_file_table, rf_file_table_free)

typedef bool rf_batch_taker(void *context, const rf_batch *batch, GError **error);

/* Hands over all rows, a batch at a time. */
bool rf_file_table_send(const rf_file_table *self, const rf_row_form *form, bool labelled,
                        rf_batch_taker *take, void *context, GError **error);
