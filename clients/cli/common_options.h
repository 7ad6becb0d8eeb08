/* The values of the options that commands share. */
#pragma once

#include "clients/cli/command.h"

/* A command that needs no project still accepts --dir, so that a script can pass it to all. */
extern const GOptionEntry RF_UNUSED_OPTIONS[];

/* Fills a call from the options that have been parsed. */
bool rf_common_options_read(const rf_command *command, rf_call *call, GError **error);
