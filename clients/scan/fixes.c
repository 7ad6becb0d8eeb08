#include "clients/scan/fixes.h"

#define HARM "crash|segfault|leak|overflow|deadlock|regression|corrupt|cve-"

/* A word of repair or harm in the first line, or a trailer that names a commit or a report. Further
 * down, "fix" is too often said in passing. */
static const char DEFAULT_FIXES[] =
    "\\A.*\\b((bug|hot)?fix(e[sd]|ing)?\\b|(bug|defect)s?\\b|" HARM ")|^(fixes|bug): *\\S";

static const char DEFAULT_COSMETIC[] =
    "^(feat|chore)[(:]|^(?!.*(" HARM
    ")).*\\b(typos?|(mis)?spell\\w*|grammar|wording|comments?|doc(s|strings?|"
    "umentation)?|readme|changelog|licen[cs]e|copyright|warnings?|lint\\w*|style|formatting|"
    "whitespace|indent\\w*|cosmetic|builds?|compil(e|ation)|ci|tests?)\\b";

static bool compile(const char *option, const char *pattern, GRegex **regex, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (!g_utf8_validate(pattern, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "%s is not UTF-8 text", option);
    *regex =
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_OPTIMIZE | G_REGEX_MULTILINE, 0, &cause);
    return *regex || rf_fail(error, RF_ERROR_USAGE, "%s: %s", option, cause->message);
}

rf_fix_patterns *rf_fix_patterns_new(const char *fixes, const char *cosmetic, GError **error) {
    g_autoptr(rf_fix_patterns) self = g_new0(rf_fix_patterns, 1);
    if (!cosmetic)
        cosmetic = fixes ? "" : DEFAULT_COSMETIC;
    if (!compile("--fixes", fixes ? fixes : DEFAULT_FIXES, &self->fixes, error) ||
        (*cosmetic && !compile("--cosmetic", cosmetic, &self->cosmetic, error)))
        return NULL;
    return g_steal_pointer(&self);
}

void rf_fix_patterns_free(rf_fix_patterns *self) {
    if (!self)
        return;
    g_clear_pointer(&self->fixes, g_regex_unref);
    g_clear_pointer(&self->cosmetic, g_regex_unref);
    g_free(self);
}

char *rf_subject_of(const char *message) {
    return g_utf8_make_valid(message, (gssize)strcspn(message, "\r\n"));
}

rf_fix_kind rf_fix_patterns_judge(const rf_fix_patterns *self, const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (!g_regex_match(self->fixes, valid, 0, NULL))
        return RF_NO_FIX;
    g_autofree char *subject = rf_subject_of(valid);
    return self->cosmetic && g_regex_match(self->cosmetic, subject, 0, NULL) ? RF_COSMETIC_FIX
                                                                             : RF_FIX;
}
