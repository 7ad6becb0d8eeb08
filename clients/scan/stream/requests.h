/* The requests by which a scan teaches an engine, be that a project's or a back-test's. */
#pragma once

#include "clients/connection/remote/batch_builder.h"
#include "clients/scan/stream/scan.h"
#include "engine/project/call.h"
#include "proto/schema.h"

typedef struct {
    /* Takes `fields`; `batch` may be NULL. Returns an ok reply. */
    json_t *(*call)(void *context, rf_op op, json_t *fields, const rf_batch *batch, GError **error);
    void *context;
} rf_recipient;

/* Each borrows what it is given. */
rf_recipient rf_project_recipient(rf_connection *connection);
rf_recipient rf_engine_recipient(rf_engine *engine);

/* A call whose reply is of no interest. */
bool rf_recipient_tell(const rf_recipient *self, rf_op op, json_t *fields, const rf_batch *batch,
                       GError **error);

/* The names of the columns; without `history`, only those that come from the code. */
rf_names *rf_scan_columns(bool history);

/* Adds a row of a table with its cells in these columns. */
void rf_add_table_row(rf_batch_builder *builder, const rf_names *columns,
                      const rf_module_table *table, size_t row);

/* Defines the columns, says what was scanned, and suggests the settings that suit it. `schema` is
 * the project's, or NULL. Takes `record`, which becomes the setting `scan`. `prior` is a model
 * file, or NULL for the one that ships. */
bool rf_send_setup(const rf_recipient *to, const rf_scan *scan, const json_t *schema,
                   json_t *record, GBytes *prior, GError **error);

/* For each row of a table that has its fixes, how many modules it stands for in a sample, or 0 if
 * it is not in it. The sample has all that were fixed. The caller frees it. */
double *rf_sample_weights(const rf_module_table *table);

/* Sends the rows that have a weight as a forecast, and then its outcome, whose reply it returns.
 * With no `weights` it sends all rows. */
json_t *rf_send_period(const rf_recipient *to, const rf_period *period, const char *name,
                       const char *note, const rf_module_table *table, const double *weights,
                       GError **error);

/* Such as "scan 2024-03", which the caller frees. */
char *rf_period_name(const rf_period *period);
