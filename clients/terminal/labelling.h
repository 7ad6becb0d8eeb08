/* Labelling at a terminal: one module at a time, one key for each answer. */
#pragma once

#include "clients/cli/command.h"

/* Runs until the labeler quits, and then gives the leases back. It needs a terminal on both
 * stdin and stdout. */
bool rf_label_interactively(const rf_call *call, GError **error);
