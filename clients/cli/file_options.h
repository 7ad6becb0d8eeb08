/* The options of every command that reads a table. */
#pragma once

#include "clients/formats/source.h"

extern const GOptionEntry RF_FILE_OPTIONS[];

/* Their values, once they have been parsed. */
rf_source_options rf_file_options(void);
