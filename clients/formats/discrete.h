/* The cells of a discrete column, as the numbers of its values. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_discrete rf_discrete;

/* Borrows `values`, the schema's list, and adds to it those that it meets. */
rf_discrete *rf_discrete_new(const rf_file *reader, const rf_file_column *column, rf_names *values);
void rf_discrete_free(rf_discrete *self);

/* One cell for each of the reader's records. */
bool rf_discrete_read(rf_discrete *self, double *cells, GError **error);
