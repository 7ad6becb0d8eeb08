/* The rules that guess what a column is for, from its name and its first values. */
#pragma once

#include "clients/formats/reading/file.h"

#define RF_FILE_KEYS "file filename sourcefile"
#define RF_FUNCTION_KEYS "function functionname func method methodname signature"

/* Gives every undecided column a use, and chooses the id and the size unless they are settled. */
void rf_apply_rules(rf_file *reader, const rf_source_options *options);
