/* Tells from a commit's message whether it fixes a defect. */
#pragma once

#include "proto/error.h"

typedef enum { RF_NO_FIX, RF_FIX, RF_COSMETIC_FIX } rf_fix_kind;

/* Both patterns are Perl's, and ignore case. */
typedef struct {
    GRegex *fixes;    /* sought in the whole message, where ^ and $ match at each line */
    GRegex *cosmetic; /* sought in a fix's first line; or NULL */
} rf_fix_patterns;

/* NULL stands for the default pattern. The default for `cosmetic` goes only with that for `fixes`,
 * and an empty one sets nothing aside. */
rf_fix_patterns *rf_fix_patterns_new(const char *fixes, const char *cosmetic, GError **error);
void rf_fix_patterns_free(rf_fix_patterns *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_fix_patterns, rf_fix_patterns_free)

rf_fix_kind rf_fix_patterns_judge(const rf_fix_patterns *self, const char *message);

/* The message's first line as UTF-8, which the caller frees. */
char *rf_subject_of(const char *message);
