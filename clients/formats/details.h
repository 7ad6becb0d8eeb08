/* What a file says of its rows besides their measures and classes: weights, places, labelers. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_details rf_details;

/* Reads the weights, and with `all` every other detail that the reader's columns hold. */
rf_details *rf_details_new(const rf_file *reader, bool all);
void rf_details_free(rf_details *self);

/* Reads the reader's records into a block, from row `first` on. Row 0 starts a new block. */
bool rf_details_read(rf_details *self, size_t first, GError **error);

/* One detail of the block. Its values are NULL if the file does not have it. */
rf_series rf_details_series(const rf_details *self, rf_detail detail);
