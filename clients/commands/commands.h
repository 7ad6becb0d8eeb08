/* The table of commands. */
#pragma once

#include "clients/cli/command.h"

/* Commands that belong together in the help. */
typedef struct {
    const char *title;
    const rf_command *const *commands; /* ends with NULL */
} rf_command_group;

/* Ends with a NULL title. */
extern const rf_command_group RF_COMMAND_GROUPS[];
