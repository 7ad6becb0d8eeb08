/* An experiment's report for people and for spreadsheets. */
#pragma once

#include "proto/document.h"

/* A column of the table of treatments. */
typedef struct {
    const char *heading;
    const char *score; /* the map that holds the value, or NULL for the treatment's own */
    const char *key;
    int decimals; /* -1 for text */
} rf_experiment_column;

/* Those that people are shown. Ends with a NULL heading. */
extern const rf_experiment_column RF_EXPERIMENT_COLUMNS[];

/* The treatments and then the floor. */
json_t *rf_experiment_rows(const json_t *report);

/* What one of those shows in a column. The caller frees it. */
char *rf_experiment_cell(const json_t *row, const rf_experiment_column *column);

/* What was done, in a sentence; and what was found, in lines. The caller frees them. */
char *rf_experiment_method(const json_t *report);
char *rf_experiment_findings(const json_t *report);

void rf_experiment_print(const json_t *report);
void rf_experiment_csv(const json_t *report, GString *out);

/* One page that needs no other file and runs no script. */
void rf_experiment_page(const json_t *report, const char *table_name, GString *out);
