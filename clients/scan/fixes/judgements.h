/* Which commits of a log are pieces of work in their own right, and which of those are fixes. */
#pragma once

#include "clients/scan/fixes/fix_rule.h"
#include "clients/scan/git/log.h"

typedef enum {
    RF_WORK,         /* a plain commit, or a merge that has a title, such as a pull request's */
    RF_PART_OF_WORK, /* one that such a merge brought */
    RF_SILENT_MERGE, /* the commits that it brought speak for it */
} rf_commit_role;

typedef struct {
    rf_commit_role role;
    rf_fix_kind fix;
    const char *title; /* the commit's message, from the line that says what was done */
} rf_judgement;

/* One for each commit. The caller frees the array. */
rf_judgement *rf_judgements_of(const rf_log *log, const rf_fix_rule *rule);
