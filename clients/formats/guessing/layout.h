/* What each column of a file is for: as the options say, as the project has it, or as guessed. */
#pragma once

#include "clients/formats/reading/file.h"

/* Gives every column of a surveyed reader its use. */
bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error);

/* The column of a name, in any letter case, or of a number from 1. `option` is for the error. */
rf_file_column *rf_column_named(const rf_file *reader, const char *name, const char *option,
                                GError **error);
