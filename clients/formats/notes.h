/* What a file says of its rows besides their measures and classes: weights, places, labelers. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_notes rf_notes;

/* Reads the weights, and with `all` every other note that the reader's columns hold. */
rf_notes *rf_notes_new(const rf_file *reader, bool all);
void rf_notes_free(rf_notes *self);

/* Reads the reader's records into a block, from row `first` on. Row 0 starts a new block. */
bool rf_notes_read(rf_notes *self, size_t first, GError **error);

/* One note of the block. Its values are NULL if the file does not have it. */
rf_series rf_notes_series(const rf_notes *self, rf_note note);
