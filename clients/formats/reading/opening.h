/* Opens a file in the format that it has, from the table of formats. */
#pragma once

#include "clients/formats/reading/file.h"

rf_file *rf_file_new(const char *path, const rf_source_options *options, GError **error);

/* Passes a byte order mark, and gives the first bytes of an input. Fails if they are not text. */
bool rf_start_text(rf_input *input, rf_text *head, GError **error);
