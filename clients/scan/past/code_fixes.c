#include "clients/scan/past/code_fixes.h"

#include "clients/scan/outline/code.h"

static size_t count_code_files(rf_text list) {
    size_t count = 0;
    for (rf_path_change change; rf_next_change(&list, &change);)
        count += change.old_blob && rf_code_extension(change.path) &&
                 rf_path_kind(change.path) == RF_CODE;
    return count;
}

/* A release branch brings copies of fixes that the main line has already, and those change nothing.
 * So a merge counts for no more fixes than it changes files. */
bool *rf_find_code_fixes(const rf_git_access *access, const rf_log *log,
                         const rf_judgement *judgements, GError **error) {
    g_autofree bool *found = g_new(bool, log->count);
    for (size_t i = log->count, arrival = 0; i--;) {
        arrival = log->commits[i].main_line ? i : arrival;
        found[i] = judgements[i].fix == RF_FIX;
        found[arrival] |= found[i];
    }
    g_autoptr(rf_cache) cache = rf_cache_new(access->cache_directory, "changes-of-fixes");
    g_autofree rf_text *lists = rf_changes_of(access, cache, log, found, &(size_t){0}, error);
    for (size_t i = log->count, room = 0; lists && i--;) {
        size_t files = count_code_files(lists[i]);
        room = log->commits[i].main_line ? files : room;
        found[i] = judgements[i].fix == RF_FIX && files && room;
        room -= found[i];
    }
    return lists ? g_steal_pointer(&found) : NULL;
}
