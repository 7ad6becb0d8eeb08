/* Columns that only repeat a part of the goal, and so would fake a perfect model. */
#pragma once

#include "clients/formats/reading/file.h"

/* Leaves out each guessed measure that is not all zero and never exceeds a goal that counts, and
 * each that is named like a goal and tells of defects only where the goal does. */
bool rf_leave_out_leaks(rf_file *reader, GError **error);
