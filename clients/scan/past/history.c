#include "clients/scan/past/history.h"

#include "clients/scan/git/renames.h"
#include "clients/scan/outline/measures.h"

static bool has_changes(const rf_code_history *self, size_t number) {
    const rf_commit *commit = &self->log->commits[number];
    return !commit->is_edge && (commit->main_line || self->judgements[number].role == RF_WORK);
}

/* For each commit of the log; empty for those without changes. */
static rf_text *read_lists(rf_code_history *self, const rf_git_access *access, GError **error) {
    g_autofree bool *wanted = g_new0(bool, self->log->count);
    for (size_t i = self->first; i < self->log->count; i++)
        wanted[i] = has_changes(self, i);
    return rf_changes_of(access, self->lists, self->log, wanted, &self->read, error);
}

static void find_paths(rf_code_history *self, const rf_text *lists) {
    rf_text files = {g_bytes_get_data(self->files, NULL), g_bytes_get_size(self->files)};
    g_autoptr(GArray) sources = g_array_new(false, true, sizeof(rf_source_path));
    rf_path_change change;
    while (rf_next_change(&files, &change))
        if (rf_names_intern(self->paths, rf_text_of(change.path)) == sources->len)
            g_array_append_vals(
                sources,
                &(rf_source_path){.blob = change.new_blob, .executable = change.executable}, 1);
    for (size_t i = self->first; i < self->log->count; i++)
        for (rf_text list = lists[i]; rf_next_change(&list, &change);)
            rf_names_intern(self->paths, rf_text_of(change.path));
    self->sources = g_array_steal(g_array_set_size(sources, rf_names_count(self->paths)), NULL);
}

/* NULL if there is none. */
static GArray *changes_to_code(const rf_code_history *self, rf_text list) {
    GArray *changes = NULL;
    for (rf_path_change listed; rf_next_change(&list, &listed);) {
        uint32_t path = rf_names_find(self->paths, rf_text_of(listed.path));
        if (self->sources[path].kind != RF_CODE)
            continue;
        rf_change change = {path, path, .old_blob = listed.old_blob, .new_blob = listed.new_blob};
        changes = g_array_append_val(changes ? changes : g_array_new(false, false, sizeof change),
                                     change);
    }
    return changes;
}

static void free_changes(void *changes) {
    if (changes)
        g_array_unref(changes);
}

static void point_to_changes(rf_code_history *self) {
    for (size_t i = 0, first = 0; i < self->log->count; first += self->commits[i++].count)
        self->commits[i].changes =
            self->commits[i].count ? &g_array_index(self->changes, rf_change, first) : NULL;
}

static bool find_changes(rf_code_history *self, const rf_git_access *access, const rf_text *lists,
                         GError **error) {
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(free_changes);
    for (size_t i = 0; i < self->log->count; i++)
        g_ptr_array_add(commits, changes_to_code(self, lists[i]));
    if (!rf_renames_find(access, self->paths, (GArray *const *)commits->pdata, commits->len,
                         &self->lost_renames, error))
        return false;
    for (size_t i = 0; i < commits->len; i++) {
        const GArray *changes = commits->pdata[i];
        self->commits[i].count = changes ? changes->len : 0;
        if (changes)
            g_array_append_vals(self->changes, changes->data, changes->len);
    }
    point_to_changes(self);
    return true;
}

rf_code_history *rf_code_history_new(const rf_git_access *access, const rf_log *log,
                                     const rf_judgement *judgements, const json_t *options,
                                     int64_t time, GError **error) {
    uint32_t before = rf_log_last_before(log, time - (int64_t)RF_HISTORY_DAYS * RF_DAY_SECONDS);
    g_autoptr(rf_code_history) self = g_new(rf_code_history, 1);
    *self = (rf_code_history){.log = log,
                              .judgements = judgements,
                              .first = before == RF_NONE ? 0 : before + 1,
                              .commits = g_new0(rf_commit_changes, log->count),
                              .paths = rf_names_new(),
                              .changes = g_array_new(false, false, sizeof(rf_change)),
                              .files = rf_files_of(access->repository, rf_log_tip(log)->id, error),
                              .lists = rf_cache_new(access->cache_directory, "changes"),
                              .diffs = rf_cache_new(access->cache_directory, "diffs")};
    g_autofree rf_text *lists = self->files ? read_lists(self, access, error) : NULL;
    if (!lists)
        return NULL;
    find_paths(self, lists);
    return rf_sources_sort(access->repository, rf_log_tip(log)->id, options, self->paths,
                           self->sources, error) &&
                   find_changes(self, access, lists, error)
               ? g_steal_pointer(&self)
               : NULL;
}

static void keep_changes_to_code(rf_code_history *self) {
    size_t kept = 0;
    for (rf_commit_changes *commit = self->commits; commit < self->commits + self->log->count;
         commit++) {
        size_t first = kept;
        for (size_t i = 0; i < commit->count; i++)
            if (self->sources[commit->changes[i].path].kind == RF_CODE)
                g_array_index(self->changes, rf_change, kept++) = commit->changes[i];
        commit->count = kept - first;
    }
    g_array_set_size(self->changes, kept);
    point_to_changes(self);
}

bool rf_code_history_compare(rf_code_history *self, const rf_git_access *access, GError **error) {
    keep_changes_to_code(self);
    if (!rf_diffs_find(access, self->diffs, (rf_change *)(void *)self->changes->data,
                       self->changes->len, error))
        return false;
    for (rf_commit_changes *commit = self->commits; commit < self->commits + self->log->count;
         commit++)
        for (size_t i = 0; i < commit->count; i++) {
            const rf_diff *diff = commit->changes[i].diff;
            commit->edited_files += !diff || diff->hunk_count;
            self->absent += commit->changes[i].is_absent;
        }
    return true;
}

void rf_code_history_free(rf_code_history *self) {
    if (!self)
        return;
    rf_cache_free(self->diffs);
    rf_cache_free(self->lists);
    g_bytes_unref(self->files);
    g_array_unref(self->changes);
    g_free(self->sources);
    rf_names_free(self->paths);
    g_free(self->commits);
    g_free(self);
}
