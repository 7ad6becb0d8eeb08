/* Columns that only repeat the goal or a part of it, and so would fake a perfect model. */
#pragma once

#include "clients/formats/reading/file.h"

/* Leaves out each guessed measure that is a copy, a count or a part of the file's goal. */
bool rf_leave_out_leaks(rf_file *reader, GError **error);
