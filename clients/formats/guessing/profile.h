/* A look at the first rows of a file: which columns hold numbers, and with which decimal mark. */
#pragma once

#include "clients/formats/reading/file.h"

/* Fills in what the columns hold. `decimal` is "point", "comma" or NULL to find out. */
bool rf_profile_columns(rf_file *reader, const char *decimal, GError **error);

/* The last column that a person would see, or NULL. */
rf_file_column *rf_last_column(const rf_file *reader);
