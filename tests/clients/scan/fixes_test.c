#include "clients/scan/fixes.h"

#include <criterion/criterion.h>

TestSuite(fixes, .timeout = 60);

static void expect(const rf_fix_patterns *patterns, rf_fix_kind kind, const char *const *messages) {
    for (const char *const *message = messages; *message; message++)
        cr_expect_eq(rf_fix_patterns_judge(patterns, *message), kind, "%s", *message);
}

#define MESSAGES(...) ((const char *const[]){__VA_ARGS__, NULL})

Test(fixes, are_told_from_cosmetic_ones_and_from_other_work) {
    g_autoptr(rf_fix_patterns) patterns = rf_fix_patterns_new(NULL, NULL, NULL);
    expect(patterns, RF_FIX,
           MESSAGES("Fix the off-by-one", "fix(core): wrong sign", "unix: FIXED a race",
                    "Hotfix for login", "Bug 1234 - stop reading twice", "Avoid a crash at exit",
                    "Fix a leak in the comment parser", "net: check the length\n\nFixes: 1a2b3c4d",
                    "Fix the \xff sign\n\nAlso a typo."));
    expect(patterns, RF_COSMETIC_FIX,
           MESSAGES("Fix a typo", "fix compiler warnings", "docs: fix the link", "Fix the build",
                    "build: fix flags", "Fix indentation", "fix spelling", "test: fix a flake",
                    "feat(ui): report a bug"));
    expect(patterns, RF_NO_FIX,
           MESSAGES("Add a prefix", "Add fixtures", "Remove a FIXME", "Add debug output", "",
                    "Add a cache\n\nWe may fix its size later."));
}

Test(fixes, follow_the_users_pattern_alone_unless_a_cosmetic_one_is_given) {
    g_autoptr(rf_fix_patterns) own = rf_fix_patterns_new("^BUG-\\d+", NULL, NULL);
    expect(own, RF_FIX, MESSAGES("bug-7 typo", "Check the length\n\nBUG-12"));
    expect(own, RF_NO_FIX, MESSAGES("Fix the sign"));
    g_autoptr(rf_fix_patterns) both = rf_fix_patterns_new("behebt", "tippfehler", NULL);
    expect(both, RF_COSMETIC_FIX, MESSAGES("Behebt Tippfehler"));
    g_autoptr(rf_fix_patterns) all = rf_fix_patterns_new(NULL, "", NULL);
    expect(all, RF_FIX, MESSAGES("Fix a typo"));
}
