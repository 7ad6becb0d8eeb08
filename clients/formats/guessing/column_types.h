/* A look at the first rows of a file: which columns hold numbers, and with which decimal mark. */
#pragma once

#include "clients/formats/reading/file.h"

/* Fills in what the reader's columns hold. `decimal` is "point", "comma" or NULL to find out. */
bool rf_find_column_types(rf_file *reader, const char *decimal, GError **error);
