/* The values of the options that commands share. */
#pragma once

#include "clients/cli/command.h"

/* Fills a call from the options that have been parsed. */
bool rf_common_options_read(rf_call *call, GError **error);
