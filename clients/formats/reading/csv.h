/* The rows of delimited text, for formats that turn their input into it. */
#pragma once

#include "clients/formats/reading/file.h"

/* A format's `read`, for a reader that has its columns and separator. */
bool rf_csv_read_rows(rf_file *reader, size_t most, GError **error);
