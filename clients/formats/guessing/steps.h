/* The steps that find what each column of a file is for. */
#pragma once

#include "clients/formats/reading/file.h"

/* Fills in what the columns hold. `decimal` is "point", "comma" or NULL to find out. */
bool rf_profile_columns(rf_file *reader, const char *decimal, GError **error);

/* Gives every column of a profiled file its use: as the options say, as the project has it, or by
 * the two steps below. */
bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error);

/* Gives every undecided column a use, and chooses the id and the size unless they are settled. */
void rf_apply_rules(rf_file *reader, const rf_source_options *options);

/* Leaves out each guessed measure that is a copy, a count or a part of the file's goal. */
bool rf_leave_out_leaks(rf_file *reader, GError **error);
