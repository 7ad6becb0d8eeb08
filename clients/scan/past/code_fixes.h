/* The fixes that change code, as far as the names of their files tell. It is quick, since it reads
 * no file and no other commit. */
#pragma once

#include "clients/scan/fixes/judgements.h"
#include "clients/scan/git/changes.h"

/* For each commit of the log, whether it is one. The caller frees the array. */
bool *rf_find_code_fixes(const rf_git_access *access, const rf_log *log,
                         const rf_judgement *judgements, GError **error);
