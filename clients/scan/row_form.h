/* The columns and classes under which a scan's rows enter one project. */
#pragma once

#include "clients/scan/parsers.h"
#include "proto/document.h"

extern const char *const RF_MEASURE_NAMES[RF_MEASURE_COUNT];

#define RF_SCAN_EXTRACTOR "scan"

typedef struct {
    bool used[RF_MEASURE_COUNT];
    rf_names *classes;  /* that of a file not fixed later, then that of one that was */
    json_t *definition; /* the fields of `define` */
} rf_row_form;

/* `schema` is the project's, as from the operation of that name, or NULL for a new one. */
rf_row_form *rf_row_form_new(const rf_code_parser *parser, const json_t *schema, GError **error);
void rf_row_form_free(rf_row_form *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_row_form, rf_row_form_free)
