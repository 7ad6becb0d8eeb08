/* The forms in which a command can print its result, chosen by --format. */
#pragma once

#include "clients/cli/command.h"

typedef struct {
    const char *name;
    rf_printer *print;
} rf_output_format;

/* The printer of the format that is `named`, or of the first for NULL. The list ends with a NULL
 * name. "json" needs no entry, and is what --json asks for. */
rf_printer *rf_printer_named(const rf_output_format *formats, const char *named, bool json,
                             GError **error);
