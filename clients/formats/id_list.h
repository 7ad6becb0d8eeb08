/* A list of ids, one a line, as a person types it or a spreadsheet saves it. */
#pragma once

#include "clients/formats/reading/input.h"

/* Looks at the first lines to tell such a list from a table, and goes back to the start. */
bool rf_is_id_list(rf_input *input, bool *is_list, GError **error);

/* The ids, with any repeats. Empty lines are passed over, and so is a header such as "file". */
rf_names *rf_read_id_list(rf_input *input, GError **error);
