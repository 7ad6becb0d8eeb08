#include "clients/scan/summary.h"

enum { EXAMPLES = 3, FEW_FIXED_FILES = 10 };

json_t *rf_point_document(const rf_git_history *history, size_t reach) {
    const rf_commit_place *commit = rf_git_history_commit_at(history, reach);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(commit->time);
    g_autofree char *date = time ? g_date_time_format(time, "%F") : NULL;
    return json_pack("{ss ss}", "commit", commit->id, "date", date ? date : "no date");
}

/* The commits of one kind that did not sweep, with the latest as examples. */
static json_t *describe_matches(const rf_git_history *history, size_t reach, rf_fix_kind kind,
                                const GRegex *pattern) {
    json_t *examples = json_array();
    json_int_t matched = 0;
    for (size_t i = reach; i--;) {
        const rf_commit *commit = &history->commits[i];
        if (commit->fix != kind || commit->sweeping || matched++ >= EXAMPLES)
            continue;
        g_autofree char *subject = rf_subject_of(commit->message);
        json_array_append_new(
            examples,
            json_pack("{ss ss}", "commit", history->order->commits[i].id, "subject", subject));
    }
    return json_pack("{ss? sI so}", "pattern", pattern ? g_regex_get_pattern(pattern) : NULL,
                     "matched", matched, "examples", examples);
}

static json_t *count_commits(const rf_git_history *history, size_t reach) {
    json_int_t merges = 0, sweeping = 0;
    for (size_t i = 0; i < reach; i++) {
        merges += history->order->commits[i].merge;
        sweeping += history->commits[i].sweeping;
    }
    return json_pack("{sI sI sI sI}", "all", (json_int_t)reach, "merges", merges, "sweeping",
                     sweeping, "read", (json_int_t)history->fetched);
}

static json_t *count_left_out(const rf_file_table *files) {
    json_t *counts = json_object();
    for (size_t kind = RF_CODE + 1; kind < RF_FILE_KIND_COUNT; kind++)
        if (files->kind_counts[kind])
            json_object_set_new(counts, RF_FILE_KIND_NAMES[kind],
                                json_integer((json_int_t)files->kind_counts[kind]));
    return counts;
}

static json_t *describe_lessons(const rf_inspection *inspection, const rf_git_history *history) {
    json_t *lessons = json_array();
    for (size_t i = 0; i < inspection->lessons->len; i++) {
        const rf_file_table *lesson = inspection->lessons->pdata[i];
        json_array_append_new(
            lessons, json_pack("{so so sI sI sI}", "at", rf_point_document(history, lesson->reach),
                               "until", rf_point_document(history, lesson->later_reach), "commits",
                               (json_int_t)(lesson->later_reach - lesson->reach), "files",
                               (json_int_t)lesson->rows, "fixed", (json_int_t)lesson->fixed_count));
    }
    return lessons;
}

static json_t *find_cautions(const rf_inspection *inspection, const rf_repository *repository) {
    size_t fixed = 0;
    for (size_t i = 0; i < inspection->lessons->len; i++)
        fixed += ((const rf_file_table *)inspection->lessons->pdata[i])->fixed_count;
    const struct {
        bool applies;
        const char *text;
    } cautions[] = {
        {repository->shallow,
         "This clone is shallow, so most of its history may be missing: `git fetch --unshallow` "
         "brings it."},
        {repository->partial,
         "This clone is partial, so what was not fetched, such as churn, is left out: a full "
         "clone gives more to learn from."},
        {!inspection->periods && !repository->treeless,
         "The history is too young to learn from: it does not span a period. Files are ranked by "
         "size, complexity and activity alone."},
        {inspection->periods && !fixed,
         "The history gave nothing to learn from: it is young, or the pattern misses its fixes "
         "(see --fixes). Files are ranked by size, complexity and activity alone."},
        {fixed && fixed < FEW_FIXED_FILES,
         "The history is young, or the pattern misses its fixes (see --fixes): with so few fixed "
         "files to learn from, the risks are rough."},
    };
    json_t *texts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(cautions); i++)
        if (cautions[i].applies)
            json_array_append_new(texts, json_string(cautions[i].text));
    return texts;
}

json_t *rf_inspection_summary(const rf_inspection *inspection, const rf_repository *repository,
                              const rf_git_history *history, const rf_fix_patterns *patterns) {
    size_t reach = inspection->files->reach;
    g_autofree char *root = g_utf8_make_valid(repository->root, -1);
    return json_pack(
        "{ss so so so so ss sI sI so so so}", "repository", root, "at",
        rf_point_document(history, reach), "commits", count_commits(history, reach), "fixes",
        describe_matches(history, reach, RF_FIX, patterns->fixes), "cosmetic",
        describe_matches(history, reach, RF_COSMETIC_FIX, patterns->cosmetic), "parser",
        inspection->parser->name, "files", (json_int_t)inspection->files->rows, "measured",
        (json_int_t)inspection->measured, "left_out", count_left_out(inspection->files), "lessons",
        describe_lessons(inspection, history), "cautions", find_cautions(inspection, repository));
}
