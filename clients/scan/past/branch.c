#include "clients/scan/past/branch.h"

enum { COMPARED_LINES = 16 };

static const rf_authorship NOBODY = {RF_NONE, RF_NONE};

/* What the branch did with the lines of one text. */
typedef struct text_record {
    rf_authorship added; /* nobody if they have several */
    uint32_t count;      /* of those that it added and kept */
    uint32_t deleter;
    struct text_record *before; /* the line before, if it was added with this one */
} text_record;

struct rf_branch_file {
    GArray *edits;
    GHashTable *texts; /* from a line's hash to its text_record */
};

struct rf_branch {
    const rf_code_history *history;
    rf_commit_sets *sets;
    GPtrArray *files;
    GHashTable *by_path; /* from a path's text; a renamed file keeps its old one too */
};

static void free_file(void *file) {
    g_array_unref(((rf_branch_file *)file)->edits);
    g_hash_table_unref(((rf_branch_file *)file)->texts);
    g_free(file);
}

static text_record *find_record(const rf_branch_file *file, rf_line_hash line) {
    return g_hash_table_lookup(file->texts, GUINT_TO_POINTER(line));
}

static text_record *record_for(rf_branch_file *file, rf_line_hash line) {
    text_record *record = find_record(file, line);
    if (!record) {
        record = g_memdup2(&(text_record){NOBODY, 0, RF_NONE, NULL}, sizeof *record);
        g_hash_table_insert(file->texts, GUINT_TO_POINTER(line), record);
    }
    return record;
}

static void note_hunk(rf_branch *self, rf_branch_file *file, uint32_t commit, const rf_hunk *hunk,
                      const rf_line_hash *lines) {
    rf_authorship written = {commit, commit};
    for (size_t i = 0; i < hunk->old_count; i++) {
        text_record *record = record_for(file, lines[i]);
        if (!record->count) {
            record->deleter = commit;
            continue;
        }
        record->count--;
        rf_authorship *marked =
            !hunk->new_count && !i && record->before ? &record->before->added : NULL;
        if (marked && marked->writer != RF_NONE)
            marked->commits = rf_commit_sets_join(self->sets, marked->commits, commit);
        written.commits = rf_commit_sets_join(self->sets, written.commits, record->added.commits);
    }
    for (size_t i = 0; i < hunk->new_count; i++) {
        text_record *record = record_for(file, lines[hunk->old_count + i]);
        record->added =
            !record->count++ || record->added.commits == written.commits ? written : NOBODY;
        record->before = i ? find_record(file, lines[hunk->old_count + i - 1]) : NULL;
    }
}

static void note_change(rf_branch *self, uint32_t commit, const rf_change *change) {
    const rf_names *paths = self->history->paths;
    rf_branch_file *file =
        g_hash_table_lookup(self->by_path, rf_names_get(paths, change->old_path));
    if (!file && change->diff && !change->diff->hunk_count)
        return;
    if (!file) {
        file = g_new(rf_branch_file, 1);
        *file = (rf_branch_file){g_array_new(false, false, sizeof(rf_edit)),
                                 g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        g_ptr_array_add(self->files, file);
    }
    g_hash_table_insert(self->by_path, (char *)rf_names_get(paths, change->path), file);
    if (!change->diff || change->diff->hunk_count)
        g_array_append_vals(file->edits,
                            &(rf_edit){commit, change->diff ? change->diff->line_count : 0}, 1);
    const rf_line_hash *lines = change->diff ? rf_diff_lines(change->diff) : NULL;
    for (size_t i = 0; lines && i < change->diff->hunk_count; i++) {
        const rf_hunk *hunk = &change->diff->hunks[i];
        note_hunk(self, file, commit, hunk, lines);
        lines += hunk->old_count + hunk->new_count;
    }
}

rf_branch *rf_branch_new(const rf_code_history *history, size_t merge, rf_commit_sets *sets) {
    rf_branch *self = g_new(rf_branch, 1);
    *self = (rf_branch){history, sets, g_ptr_array_new_with_free_func(free_file),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t commit = merge - history->log->commits[merge].brought; commit < merge; commit++)
        for (size_t i = 0; i < history->commits[commit].count; i++)
            note_change(self, commit, &history->commits[commit].changes[i]);
    return self;
}

void rf_branch_free(rf_branch *self) {
    if (!self)
        return;
    g_hash_table_unref(self->by_path);
    g_ptr_array_unref(self->files);
    g_free(self);
}

/* The file that knows most of the diff's first lines, or NULL. */
static const rf_branch_file *file_with_lines(const rf_branch *self, const rf_diff *diff) {
    const rf_branch_file *best = NULL;
    for (size_t f = 0, most = 0; f < self->files->len; f++) {
        size_t known = 0;
        for (size_t i = 0; i < MIN(diff->line_count, COMPARED_LINES); i++)
            known += find_record(self->files->pdata[f], rf_diff_lines(diff)[i]) != NULL;
        if (known > most) {
            most = known;
            best = self->files->pdata[f];
        }
    }
    return best;
}

/* A subtree lies under a folder that its own commits do not know. Failing that, the main line may
 * have moved the file since the branch left it. */
const rf_branch_file *rf_branch_file_of(const rf_branch *self, const rf_change *change) {
    const char *rest = rf_names_get(self->history->paths, change->path);
    while (!g_hash_table_contains(self->by_path, rest) && strchr(rest, '/'))
        rest = strchr(rest, '/') + 1;
    const rf_branch_file *file = g_hash_table_lookup(self->by_path, rest);
    return file ? file : file_with_lines(self, change->diff);
}

const GArray *rf_branch_file_edits(const rf_branch_file *file) {
    return file->edits;
}

rf_authorship rf_branch_file_added(const rf_branch_file *file, rf_line_hash line) {
    const text_record *record = find_record(file, line);
    return record ? record->added : NOBODY;
}

uint32_t rf_branch_file_deleter(const rf_branch_file *file, rf_line_hash line) {
    const text_record *record = find_record(file, line);
    return record ? record->deleter : RF_NONE;
}
