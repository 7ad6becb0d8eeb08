#include "clients/scan/fixes/judgements.h"

/* A merge of more commits is a release or a whole project, whatever its title. */
enum { MOST_COMMITS_IN_WORK = 50 };

/* What GitHub, Bitbucket, bors and GitLab write before the title of a pull request. */
static const char REQUEST_HEADING[] =
    "\\A(Merge pull request #\\d+|Merged in .*\\(pull request #\\d+\\)|(Auto|Rollup) merge of "
    "#\\d+|"
    "Merge #\\d+|Merge branch (?=(?s:.*)^See merge request )).*\\n\\s*(\\d+: )?(?=\\S)|"
    "\\A(?=Merged PR \\d+: |(?!Merge ).*\\(#\\d+\\)$)";

/* NULL unless the merge is a pull request. */
static const char *request_title(const GRegex *heading, const char *message) {
    g_autoptr(GMatchInfo) match = NULL;
    int end;
    return g_regex_match(heading, message, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, NULL, &end)
               ? message + end
               : NULL;
}

static bool brings_a_project(const rf_commit *merge) {
    bool has_root = false;
    for (const rf_commit *brought = merge - merge->brought; brought < merge; brought++)
        has_root |= !brought->parent;
    return has_root || merge->brought > MOST_COMMITS_IN_WORK;
}

static bool brings_a_fix(const rf_commit *merge, const rf_fix_rule *rule) {
    for (const rf_commit *part = merge - merge->brought; part < merge; part++)
        if (rf_fix_rule_judge(rule, part->id, part->message) == RF_FIX)
            return true;
    return false;
}

/* Git's own wording names only branches. That of the one merged counts if its commits say less. */
static bool speaks_of_its_fix(const rf_commit *merge, const rf_fix_rule *rule) {
    g_autofree char *subject = rf_subject_of(merge->message);
    return !g_str_has_prefix(subject, "Merge ") ||
           ((rf_fix_rule_is_given(rule) || !strstr(subject, " into ")) &&
            !brings_a_fix(merge, rule));
}

static rf_judgement judge(const rf_commit *commit, const rf_fix_rule *rule, const GRegex *heading) {
    const char *title = commit->merge ? request_title(heading, commit->message) : NULL;
    rf_judgement judgement = {.role = RF_WORK, .title = title ? title : commit->message};
    if (commit->is_edge)
        return judgement;
    judgement.fix = rf_fix_rule_judge(rule, commit->id, judgement.title);
    if (!commit->merge)
        return judgement;
    if (brings_a_project(commit) ||
        !(title || (judgement.fix == RF_FIX && speaks_of_its_fix(commit, rule))))
        return (rf_judgement){RF_SILENT_MERGE, RF_NO_FIX, commit->message};
    /* What a team lists or marks is a fix wherever in the pull request it stands. */
    if (judgement.fix == RF_NO_FIX && rf_fix_rule_is_given(rule))
        judgement.fix = brings_a_fix(commit, rule)
                            ? RF_FIX
                            : rf_fix_rule_judge(rule, commit->id, commit->message);
    return judgement;
}

rf_judgement *rf_judgements_of(const rf_log *log, const rf_fix_rule *rule) {
    g_autoptr(GRegex) heading =
        g_regex_new(REQUEST_HEADING, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    rf_judgement *judgements = g_new(rf_judgement, log->count);
    for (size_t i = log->count; i--;) {
        judgements[i] = judge(&log->commits[i], rule, heading);
        for (size_t parts = judgements[i].role == RF_WORK ? log->commits[i].brought : 0; parts;
             parts--) {
            i--;
            judgements[i] = (rf_judgement){RF_PART_OF_WORK, RF_NO_FIX, log->commits[i].message};
        }
    }
    return judgements;
}
