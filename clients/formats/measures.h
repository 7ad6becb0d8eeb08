/* The columns of a file that are measures, as columns of a schema. */
#pragma once

#include "clients/formats/reading/file.h"

/* Adds them, numbers them, and tells of the layout in the reader's remarks. */
bool rf_define_measures(rf_file *reader, rf_schema *schema, const rf_source_options *options,
                        GError **error);
