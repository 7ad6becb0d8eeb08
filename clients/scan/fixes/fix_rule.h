/* Tells from a commit's message whether it fixes a defect. */
#pragma once

#include "clients/scan/fixes/fix_list.h"

typedef enum { RF_NO_FIX, RF_FIX, RF_COSMETIC_FIX } rf_fix_kind;

typedef struct rf_fix_rule rf_fix_rule;

/* The patterns are Perl's, and ignore case. `fixes` is sought in the whole message, and `cosmetic`
 * in a fix's first line; an empty `cosmetic` sets nothing aside. Takes the list. With neither
 * `fixes` nor a list, riffle's own rule holds. All three may be NULL. */
rf_fix_rule *rf_fix_rule_new(const char *fixes, const char *cosmetic, rf_fix_list *list,
                             GError **error);
void rf_fix_rule_free(rf_fix_rule *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_fix_rule, rf_fix_rule_free)

/* Whether the team said which commits are fixes, with a pattern or a list. */
bool rf_fix_rule_is_given(const rf_fix_rule *self);

/* The message is UTF-8. */
rf_fix_kind rf_fix_rule_judge(const rf_fix_rule *self, const char *commit, const char *message);

/* The message's first line, which the caller frees. */
char *rf_subject_of(const char *message);
