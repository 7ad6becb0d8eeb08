#include "clients/scan/fixes/fix_rule.h"

#define HARM "crash|segfault|leak|overflow|deadlock|regression|corrupt|cve-"
/* Not as an adjective, as in "a fixed size" or "fixed-length", nor in "bug report". */
#define REPAIR                                                               \
    "((bug|hot)?fix(es|ing)?|(?<!\\ba |\\bthe |\\buse |\\bwith )fixed(?!-)|" \
    "(bug|defect)s?(?!-free|[- ](report|tracker)))\\b"
#define TRAILER "(fixes|bug|closes-bug): *\\S"
/* These are trifles wherever they stand. */
#define TRIFLE "typos?|(mis)?spell\\w*|grammar|wording|readme|changelog|copyright|lint\\w*|cosmetic"
/* These can also be what a product works on, so they count only as what was fixed, or where. */
#define UPKEEP                                                                    \
    "(comments?|(java)?doc(s|strings?|umentation)?|licen[cs]e|warnings?|builds?|" \
    "compil(e|er|ation)|ci|tests?)( (errors?|failures?|issues?|cases?))?"
#define LAYOUT "(code |coding )?(style|formatting|whitespace|indent\\w*)"
#define CONNECTIVE "(in|on|of|for|with|when|if|after|and|by|from|to|under)\\b"
#define CLAUSE_END " *($|[.,;:(]|" CONNECTIVE ")"
#define COSMETIC                                                                     \
    ".*\\b(" TRIFLE ")\\b|\\W*" UPKEEP "[]:]|.* in (the |a )?" UPKEEP CLAUSE_END "|" \
    ".*\\b" REPAIR ":? (" LAYOUT "|((?!" CONNECTIVE ")\\S+ ){0,3}" UPKEEP ")" CLAUSE_END
#define SCOPE "(\\([^)\\n]*\\))?!?:"

/* Riffle's own rule: the first of these that a message matches decides. A dot stays in the first
 * line, since further down "fix" is too often said in passing. */
static const struct {
    const char *pattern;
    rf_fix_kind kind;
} OWN_RULE[] = {
    /* A type of Conventional Commits. */
    {"\\A(bug|hot)?fix\\((docs?|readme|tests?|e2e|ci|build|deps(-dev)?|lint|typos?|examples?)\\)!?"
     ":",
     RF_COSMETIC_FIX},
    {"\\A(bug|hot)?fix" SCOPE, RF_FIX},
    {"\\A(feat|chore|docs?|style|refactor|perf|tests?|build|ci)" SCOPE, RF_NO_FIX},
    /* Words of harm, and then a word of repair or a trailer that names a commit or a report. */
    {"\\A.*\\b(" HARM ")", RF_FIX},
    {"\\A(?=" COSMETIC ")(.*\\b" REPAIR "|(?s:.*?)^" TRAILER ")", RF_COSMETIC_FIX},
    {"\\A.*\\b" REPAIR "|^" TRAILER, RF_FIX},
};

struct rf_fix_rule {
    GRegex *own[G_N_ELEMENTS(OWN_RULE)];
    GRegex *fixes, *cosmetic; /* or NULL */
    bool is_cosmetic_given;
    rf_fix_list *list; /* or NULL */
};

static bool compile(const char *option, const char *pattern, GRegexCompileFlags flags,
                    GRegex **regex, GError **error) {
    g_autoptr(GError) cause = NULL;
    *regex = g_regex_new(pattern, flags | G_REGEX_CASELESS | G_REGEX_OPTIMIZE | G_REGEX_MULTILINE,
                         0, &cause);
    return *regex || rf_fail(error, RF_ERROR_USAGE, "%s: %s", option, cause->message);
}

rf_fix_rule *rf_fix_rule_new(const char *fixes, const char *cosmetic, rf_fix_list *list,
                             GError **error) {
    g_autoptr(rf_fix_rule) self = g_new0(rf_fix_rule, 1);
    self->list = list;
    self->is_cosmetic_given = cosmetic;
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_RULE); i++)
        if (!compile("the rule for fixes", OWN_RULE[i].pattern, G_REGEX_RAW, &self->own[i], error))
            return NULL;
    if ((fixes && !compile("--fixes", fixes, 0, &self->fixes, error)) ||
        (cosmetic && *cosmetic && !compile("--cosmetic", cosmetic, 0, &self->cosmetic, error)))
        return NULL;
    return g_steal_pointer(&self);
}

void rf_fix_rule_free(rf_fix_rule *self) {
    if (!self)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_RULE); i++)
        g_clear_pointer(&self->own[i], g_regex_unref);
    g_clear_pointer(&self->fixes, g_regex_unref);
    g_clear_pointer(&self->cosmetic, g_regex_unref);
    rf_fix_list_free(self->list);
    g_free(self);
}

bool rf_fix_rule_is_given(const rf_fix_rule *self) {
    return self->fixes || self->list;
}

char *rf_subject_of(const char *message) {
    return g_strndup(message, strcspn(message, "\r\n"));
}

static rf_fix_kind first_judgement(const rf_fix_rule *self, const char *commit,
                                   const char *message) {
    if (rf_fix_rule_is_given(self))
        return (self->fixes && g_regex_match(self->fixes, message, 0, NULL)) ||
                       (self->list && rf_fix_list_holds(self->list, commit, message))
                   ? RF_FIX
                   : RF_NO_FIX;
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_RULE); i++)
        if (g_regex_match(self->own[i], message, 0, NULL))
            return OWN_RULE[i].kind;
    return RF_NO_FIX;
}

rf_fix_kind rf_fix_rule_judge(const rf_fix_rule *self, const char *commit, const char *message) {
    rf_fix_kind kind = first_judgement(self, commit, message);
    if (kind == RF_NO_FIX || !self->is_cosmetic_given)
        return kind;
    g_autofree char *subject = rf_subject_of(message);
    return self->cosmetic && g_regex_match(self->cosmetic, subject, 0, NULL) ? RF_COSMETIC_FIX
                                                                             : RF_FIX;
}
