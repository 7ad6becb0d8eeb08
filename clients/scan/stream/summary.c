#include "clients/scan/stream/summary.h"

enum { EXAMPLES = 3, FEW_FIXES = 10 };

json_t *rf_point_document(const rf_log *log, size_t commit) {
    g_autofree char *date = rf_date_text(log->commits[commit].time, "%F");
    return json_pack("{ss ss}", "commit", log->commits[commit].id, "date", date);
}

/* The commits that bear on today's measures, however far back the replay had to go. */
static size_t first_counted(const rf_scan *scan) {
    int64_t horizon = rf_log_tip(scan->log)->time - (int64_t)RF_HISTORY_DAYS * RF_DAY_SECONDS;
    return (uint32_t)(rf_log_last_before(scan->log, horizon) + 1);
}

static bool edits_code(const rf_scan *scan, size_t commit) {
    return scan->judgements[commit].role == RF_WORK && scan->history->commits[commit].edited_files;
}

static bool sweeps(const rf_scan *scan, size_t commit) {
    return scan->history->commits[commit].edited_files > RF_MOST_FILES_IN_FIX;
}

/* The commits of one kind, with the latest as examples. */
static json_t *describe_matches(const rf_scan *scan, rf_fix_kind kind, const char *option) {
    json_t *examples = json_array();
    json_int_t matched = 0;
    for (size_t i = scan->log->count, first = first_counted(scan); i-- > first;) {
        if (scan->judgements[i].fix != kind || !edits_code(scan, i) || sweeps(scan, i) ||
            matched++ >= EXAMPLES)
            continue;
        g_autofree char *subject = rf_subject_of(scan->judgements[i].title);
        json_array_append_new(
            examples, json_pack("{ss ss}", "commit", scan->log->commits[i].id, "subject", subject));
    }
    return json_pack("{ss? sI so}", "pattern", rf_option(scan->options, option), "matched", matched,
                     "examples", examples);
}

static json_t *count_commits(const rf_scan *scan) {
    json_int_t to_code = 0, sweeping = 0, merges = 0;
    size_t first = first_counted(scan);
    for (size_t i = first; i < scan->log->count; i++) {
        to_code += edits_code(scan, i);
        sweeping += edits_code(scan, i) && sweeps(scan, i);
        merges += scan->log->commits[i].merge;
    }
    g_autofree char *since = rf_date_text(scan->log->commits[first].time, "%F");
    return json_pack("{sI ss sI sI sI sI}", "all", (json_int_t)(scan->log->count - first), "since",
                     since, "to_code", to_code, "merges", merges, "sweeping", sweeping, "read",
                     (json_int_t)scan->history->read);
}

static json_t *count_left_out(const rf_scan *scan) {
    size_t counts[RF_FILE_KIND_COUNT] = {0};
    for (size_t path = 0; path < rf_names_count(scan->history->paths); path++)
        counts[scan->history->sources[path].kind] += scan->history->sources[path].blob != NULL;
    json_t *left_out = json_object();
    for (size_t kind = RF_CODE + 1; kind < RF_FILE_KIND_COUNT; kind++)
        if (counts[kind])
            json_object_set_new(left_out, RF_FILE_KIND_NAMES[kind],
                                json_integer((json_int_t)counts[kind]));
    return left_out;
}

json_t *rf_scan_summary(const rf_scan *scan, const rf_module_table *table) {
    json_int_t functions = 0, lines = 0;
    for (size_t row = 0; row < table->rows; row++) {
        functions += table->places[row].module > 0;
        lines += rf_table_module(table, row)->lines;
    }
    g_autofree char *root = g_utf8_make_valid(scan->access.repository->root, -1);
    return json_pack(
        "{ss so ss sO so so so sI sI sI sI sI sI sI sI so}", "repository", root, "at",
        rf_point_document(scan->log, table->commit), "per", scan->per_file ? "file" : "function",
        "options", scan->options, "commits", count_commits(scan), "fixes",
        describe_matches(scan, RF_FIX, "fixes"), "cosmetic",
        describe_matches(scan, RF_COSMETIC_FIX, "cosmetic"), "files", (json_int_t)table->files,
        "functions", functions, "modules", (json_int_t)table->rows, "lines", lines, "measured",
        (json_int_t)rf_replay_parsed(scan->replay), "unparsed", (json_int_t)table->unparsed_files,
        "absent", (json_int_t)scan->history->absent, "lost_renames",
        (json_int_t)scan->history->lost_renames, "left_out", count_left_out(scan));
}

static void caution(json_t *cautions, bool applies, const char *format, ...) G_GNUC_PRINTF(3, 4);
static void caution(json_t *cautions, bool applies, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (applies)
        json_array_append_new(cautions, json_vsprintf(format, arguments));
    va_end(arguments);
}

static void caution_of_idle_globs(json_t *cautions, const rf_scan *scan, const char *option) {
    const rf_names *paths = scan->history->paths;
    size_t i;
    const json_t *entry;
    json_array_foreach (rf_optional_field(scan->options, option), i, entry) {
        const char *glob = json_string_value(entry);
        bool is_idle = glob;
        for (size_t path = 0; is_idle && path < rf_names_count(paths); path++)
            is_idle = !rf_glob_matches(glob, rf_names_get(paths, path));
        caution(cautions, is_idle, "No file matches \"%s\", which `%s` takes as one glob.", glob,
                option);
    }
}

void rf_summary_add_cautions(json_t *summary, const rf_scan *scan, size_t periods,
                             bool keeps_history) {
    const rf_repository *repository = scan->access.repository;
    const rf_code_history *history = scan->history;
    bool is_whole = rf_scan_has_whole_history(scan);
    long long fixes = rf_integer_at(rf_field_at(summary, "fixes"), "matched");
    long long unparsed = rf_integer_at(summary, "unparsed");
    json_t *cautions = json_array();
    caution(cautions, scan->log->is_cut && !repository->treeless,
            "This clone is shallow, so a part of its history is missing: `git fetch --unshallow` "
            "brings it.");
    caution(cautions, repository->treeless,
            "This clone is partial, and lacks the files of its earlier commits. Riffle fetches "
            "nothing: a clone without --filter gives it the history.");
    caution(
        cautions, history->absent,
        "This clone is %s: it lacks the contents for %zu of the %u changes to source files, so the "
        "history of their lines is lost. Riffle fetches nothing: %s.",
        repository->partial ? "partial" : "incomplete", history->absent, history->changes->len,
        repository->partial ? "a clone without --filter has them" : "`git fsck` names them");
    caution(cautions, keeps_history,
            "The project keeps the history that it had from a fuller clone.");
    caution(cautions, history->lost_renames,
            "%zu files were added by commits too large to search for renames: any earlier history "
            "of theirs is lost.",
            history->lost_renames);
    caution(cautions, unparsed, "%lld files took too long to parse, and are ranked whole.",
            unparsed);
    caution(
        cautions, is_whole && !periods,
        "The history is too young to test the order on: it spans no whole period. The order rests "
        "on what other repositories have taught.");
    caution(cautions, is_whole && periods && fixes < FEW_FIXES,
            "The fixes are few (%lld), so the order rests on what other repositories have "
            "taught. If your messages mark fixes in another way, see --fixes and --fixes-from.",
            fixes);
    caution_of_idle_globs(cautions, scan, "include");
    caution_of_idle_globs(cautions, scan, "exclude");
    json_object_set_new(summary, "cautions", cautions);
}
