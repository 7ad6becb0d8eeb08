#include "clients/scan/past/code_fixes.h"

#include "clients/scan/outline/code.h"

static bool changes_code(rf_text list) {
    for (rf_path_change change; rf_next_change(&list, &change);)
        if (change.old_blob && rf_code_extension(change.path) &&
            rf_path_kind(change.path) == RF_CODE)
            return true;
    return false;
}

bool *rf_find_code_fixes(const rf_git_access *access, const rf_log *log,
                         const rf_judgement *judgements, GError **error) {
    g_autofree bool *found = g_new(bool, log->count);
    for (size_t i = 0; i < log->count; i++)
        found[i] = judgements[i].fix == RF_FIX;
    g_autoptr(rf_cache) cache = rf_cache_new(access->cache_directory, "changes-of-fixes");
    g_autofree rf_text *lists = rf_changes_of(access, cache, log, found, &(size_t){0}, error);
    for (size_t i = 0; lists && i < log->count; i++)
        found[i] = changes_code(lists[i]);
    return lists ? g_steal_pointer(&found) : NULL;
}
