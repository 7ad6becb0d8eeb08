/* The fixes that a team lists: commits, or the issues that their messages name. */
#pragma once

#include "clients/formats/reading/input.h"

typedef struct rf_fix_list rf_fix_list;

/* Reads commits and issue keys, a Jira export as CSV or JSON, or `gh issue list --json`. Where the
 * issues have types or labels and some are bugs, it takes only those. */
rf_fix_list *rf_fix_list_new(rf_input *input, GError **error);
void rf_fix_list_free(rf_fix_list *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_fix_list, rf_fix_list_free)

/* Whether the commit is listed, or its message names a listed issue. */
bool rf_fix_list_holds(const rf_fix_list *self, const char *commit, const char *message);
