/* What each column of a file is for: as the options say, as the project has it, or as guessed. */
#pragma once

#include "clients/formats/reading/file.h"

/* Gives every column of a profiled file its use. */
bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error);
