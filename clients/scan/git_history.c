#include "clients/scan/git_history.h"

#include "clients/scan/outline/code.h"

/* A commit sweeps if it changes more source files than the first number, or more than the second
 * and over half of all there are. */
enum { SWEEP_FILES = 30, SMALL_SWEEP_FILES = 10 };

typedef struct {
    uint32_t file; /* kept after a rename, for edits from branches that know the old name */
    uint32_t first_file;
    bool is_code, exists, renamed;
} path_state;

typedef struct {
    rf_git_history *history;
    GArray *paths;   /* of path_state */
    GArray *changes; /* of rf_file_change */
    rf_names *authors;
    size_t code_count; /* source files that exist */
} tracer;

static path_state *state_of(const tracer *self, uint32_t path) {
    return &g_array_index(self->paths, path_state, path);
}

static uint32_t number_path(tracer *self, const char *path) {
    uint32_t number = rf_names_intern(self->history->paths, rf_text_of(path));
    if (number == self->paths->len) {
        path_state state = {.file = RF_NONE, .first_file = RF_NONE};
        state.is_code = rf_code_extension(path) && rf_path_kind(path) != RF_VENDORED &&
                        rf_path_kind(path) != RF_GENERATED;
        g_array_append_val(self->paths, state);
    }
    return number;
}

static void set_existence(tracer *self, path_state *state, bool exists) {
    if (state->is_code)
        self->code_count += (size_t)exists - (size_t)state->exists;
    state->exists = exists;
}

static rf_file_change trace(tracer *self, const rf_file_diff *diff) {
    uint32_t old_path = number_path(self, diff->old_path);
    uint32_t path = diff->status == 'R' ? number_path(self, diff->path) : old_path;
    path_state *before = state_of(self, old_path), *after = state_of(self, path);
    rf_file_change change = {.path = path, .churn = diff->churn};
    if (diff->status == 'A') {
        /* A deleted file that comes back, as by a revert, is the same file. */
        if (after->file == RF_NONE || after->renamed)
            after->file = self->history->file_count++;
        after->renamed = false;
        change.kind = RF_CREATED;
    } else {
        /* A file that a merge brought, such as a subtree's, is first heard of when it changes. */
        if (before->file == RF_NONE)
            before->file = before->first_file = self->history->file_count++;
        change.kind = diff->edited && diff->status != 'D' ? RF_EDITED : RF_CARRIED;
    }
    if (diff->status == 'R') {
        after->file = before->file;
        after->renamed = false;
        before->renamed = true;
        set_existence(self, before, false);
    }
    set_existence(self, after, diff->status != 'D' && !after->renamed);
    change.file = after->file;
    return change;
}

static void trace_commit(tracer *self, const rf_diff *diff, rf_commit *commit) {
    g_autofree char *author = g_ascii_strdown(diff->author, -1);
    commit->author = rf_names_intern(self->authors, rf_text_of(author));
    commit->message = diff->message;
    commit->change_count = diff->files->len;
    size_t worked_on = 0;
    for (size_t i = 0; i < diff->files->len; i++) {
        rf_file_change change = trace(self, &g_array_index(diff->files, rf_file_diff, i));
        worked_on += change.kind != RF_CARRIED && state_of(self, change.path)->is_code;
        g_array_append_val(self->changes, change);
    }
    commit->sweeping = worked_on > SWEEP_FILES ||
                       (worked_on > SMALL_SWEEP_FILES && 2 * worked_on > self->code_count);
    for (size_t i = commit->first_change; commit->sweeping && i < self->changes->len; i++) {
        rf_file_change *change = &g_array_index(self->changes, rf_file_change, i);
        if (change->kind == RF_EDITED)
            change->kind = RF_CARRIED;
    }
}

static void trace_all(rf_git_history *self, const rf_fix_patterns *patterns) {
    g_autoptr(GArray) paths = g_array_new(false, false, sizeof(path_state));
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(rf_file_diff));
    g_autoptr(rf_names) authors = rf_names_new();
    tracer state = {self, paths, g_array_new(false, false, sizeof(rf_file_change)), authors, 0};
    self->paths = rf_names_new();
    self->commits = g_new(rf_commit, self->order->count);
    for (size_t i = 0; i < self->order->count; i++) {
        rf_commit *commit = &self->commits[i];
        *commit = (rf_commit){.message = "", .first_change = state.changes->len};
        if (!self->order->commits[i].has_diff)
            continue;
        rf_diff diff = {.files = files};
        rf_diffs_read(self->cache, &self->order->commits[i], &diff);
        trace_commit(&state, &diff, commit);
        commit->fix = rf_fix_patterns_judge(patterns, diff.message);
    }
    self->changes = (rf_file_change *)(void *)g_array_free(state.changes, false);
    self->first_files = g_new(uint32_t, paths->len);
    for (uint32_t path = 0; path < paths->len; path++)
        self->first_files[path] = state_of(&state, path)->first_file;
}

rf_git_history *rf_git_history_new(const rf_repository *repository, const rf_fix_patterns *patterns,
                                   const char *cache_directory, rf_progress_function *progress,
                                   GError **error) {
    g_autoptr(rf_git_history) self = g_new0(rf_git_history, 1);
    self->cache =
        rf_cache_new(cache_directory, repository->partial ? "commits-uncounted" : "commits");
    self->order = rf_commit_order_new(repository, error);
    if (!self->order ||
        !rf_diffs_fetch(repository, self->order, self->cache, progress, &self->fetched, error))
        return NULL;
    trace_all(self, patterns);
    return g_steal_pointer(&self);
}

void rf_git_history_free(rf_git_history *self) {
    if (!self)
        return;
    rf_cache_free(self->cache);
    g_free(self->first_files);
    rf_names_free(self->paths);
    g_free(self->changes);
    g_free(self->commits);
    rf_commit_order_free(self->order);
    g_free(self);
}
