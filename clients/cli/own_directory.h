/* For commands that work on a project's files, and so cannot go through --connect. */
#pragma once

#include "clients/cli/command.h"
#include "engine/project/server/directory.h"

/* The directory of the call's project, which the caller frees. */
char *rf_own_directory(const rf_call *call, bool creates, GError **error);
