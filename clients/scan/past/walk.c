#include "clients/scan/past/walk.h"

#include "clients/scan/past/fix_shares.h"

static const rf_line UNKNOWN_LINE = {{RF_NONE, RF_NONE}, RF_NONE};

struct rf_walk {
    const rf_code_history *history;
    size_t next; /* the commit */
    rf_commit_sets *sets;
    rf_followed_file *files; /* by path */
    GArray *new_lines;       /* of the file in hand */
    GHashTable *deleted;     /* by the commit in hand: from a line's hash to its commits, plus 1 */
    rf_fix_shares *shares;   /* NULL while no table awaits fixes */
};

rf_walk *rf_walk_new(const rf_code_history *history) {
    rf_walk *self = g_new(rf_walk, 1);
    *self = (rf_walk){.history = history,
                      .next = history->first,
                      .sets = rf_commit_sets_new(history->log->count),
                      .files = g_new0(rf_followed_file, rf_names_count(history->paths)),
                      .new_lines = g_array_new(false, false, sizeof(rf_line)),
                      .deleted = g_hash_table_new(NULL, NULL)};
    return self;
}

static void clear_file(rf_followed_file *file) {
    g_clear_pointer(&file->lines, g_array_unref);
    g_clear_pointer(&file->edits, g_array_unref);
}

void rf_walk_free(rf_walk *self) {
    if (!self)
        return;
    for (size_t path = 0; path < rf_names_count(self->history->paths); path++)
        clear_file(&self->files[path]);
    g_hash_table_unref(self->deleted);
    g_array_unref(self->new_lines);
    g_free(self->files);
    rf_commit_sets_free(self->sets);
    g_free(self);
}

rf_commit_sets *rf_walk_sets(rf_walk *self) {
    return self->sets;
}

static rf_line *line_at(const GArray *lines, size_t number) {
    return &g_array_index(lines, rf_line, number);
}

rf_followed_file *rf_walk_file(rf_walk *self, uint32_t path, size_t lines) {
    rf_followed_file *file = &self->files[path];
    if (!file->lines)
        *file = (rf_followed_file){g_array_new(false, false, sizeof(rf_line)),
                                   g_array_new(false, false, sizeof(rf_edit))};
    size_t known = file->lines->len;
    g_array_set_size(file->lines, MAX(known, lines));
    for (size_t i = known; i < lines; i++)
        *line_at(file->lines, i) = UNKNOWN_LINE;
    return file;
}

void rf_walk_forget_rows(rf_walk *self) {
    for (size_t path = 0; path < rf_names_count(self->history->paths); path++)
        for (size_t i = 0; self->files[path].lines && i < self->files[path].lines->len; i++)
            line_at(self->files[path].lines, i)->row = RF_NONE;
}

/* The file before the change, with the line after its last hunk. */
static rf_followed_file *file_before(rf_walk *self, const rf_change *change) {
    const rf_diff *diff = change->diff;
    const rf_hunk *last = diff && diff->hunk_count ? &diff->hunks[diff->hunk_count - 1] : NULL;
    return rf_walk_file(self, change->old_path, last ? last->old_first + last->old_count + 1 : 0);
}

/* A text that was deleted twice tells nothing. */
static void note_deleted(rf_walk *self, const rf_change *change) {
    const GArray *lines = file_before(self, change)->lines;
    const rf_line_hash *hashes = rf_diff_lines(change->diff);
    for (size_t h = 0; h < change->diff->hunk_count; h++) {
        const rf_hunk *hunk = &change->diff->hunks[h];
        for (size_t i = 0; i < hunk->old_count; i++) {
            void *text = GUINT_TO_POINTER(hashes[i]);
            rf_commit_set past = line_at(lines, hunk->old_first + i)->past.commits;
            if (hashes[i] & 1 &&
                !g_hash_table_insert(self->deleted, text, GUINT_TO_POINTER(past + 1)))
                g_hash_table_insert(self->deleted, text, NULL);
        }
        hashes += hunk->old_count + hunk->new_count;
    }
}

static rf_commit_set past_before_move(const rf_walk *self, rf_line_hash line) {
    return line & 1
               ? GPOINTER_TO_UINT(g_hash_table_lookup(self->deleted, GUINT_TO_POINTER(line))) - 1
               : RF_NONE;
}

/* One hunk, and who made it. */
typedef struct {
    const rf_hunk *hunk;
    const rf_line_hash *old_hashes, *new_hashes;
    const GArray *old_lines;
    const rf_branch_file *branch_file; /* or NULL */
    uint32_t commit;                   /* to which goes what the branch does not explain */
} hunk_in_hand;

static rf_commit_set find_deleters(rf_walk *self, const hunk_in_hand *in_hand) {
    rf_commit_set deleters = RF_NONE;
    for (size_t i = 0; in_hand->branch_file && i < in_hand->hunk->old_count; i++)
        deleters = rf_commit_sets_join(
            self->sets, deleters,
            rf_branch_file_deleter(in_hand->branch_file, in_hand->old_hashes[i]));
    return deleters == RF_NONE && !in_hand->hunk->new_count ? in_hand->commit : deleters;
}

/* A line whose text does not tell who wrote it goes with the one before, or with the first that
 * does. Returns all who wrote some. */
static rf_commit_set find_writers(rf_walk *self, const hunk_in_hand *in_hand, rf_line *lines) {
    rf_authorship last = {in_hand->commit, in_hand->commit};
    rf_commit_set all = RF_NONE;
    for (size_t i = 0; i < in_hand->hunk->new_count; i++) {
        rf_authorship told = in_hand->branch_file ? rf_branch_file_added(in_hand->branch_file,
                                                                         in_hand->new_hashes[i])
                                                  : last;
        if (told.writer != RF_NONE && (all == RF_NONE || told.commits != last.commits)) {
            for (size_t before = 0; all == RF_NONE && before < i; before++)
                lines[before].past = told;
            all = rf_commit_sets_join(self->sets, all, told.commits);
            last = told;
        }
        lines[i] = (rf_line){last, RF_NONE};
    }
    return all == RF_NONE && in_hand->hunk->new_count ? last.commits : all;
}

/* The old lines are dealt out evenly over the new ones. */
static void inherit(rf_walk *self, const hunk_in_hand *in_hand, rf_line *lines) {
    size_t old_count = in_hand->hunk->old_count, new_count = in_hand->hunk->new_count;
    const rf_line *old = line_at(in_hand->old_lines, in_hand->hunk->old_first);
    for (size_t i = 0; i < new_count; i++) {
        size_t first = i * old_count / new_count,
               end = MAX((i + 1) * old_count / new_count, first + 1);
        rf_commit_set past = past_before_move(self, in_hand->new_hashes[i]);
        for (size_t k = first, stop = past == RF_NONE ? MIN(end, old_count) : 0; k < stop; k++)
            past = rf_commit_sets_join(self->sets, past, old[k].past.commits);
        lines[i].past.commits = rf_commit_sets_join(self->sets, lines[i].past.commits, past);
        lines[i].row = old_count ? old[first].row : RF_NONE;
    }
}

/* An insertion belongs to the lines on both sides. */
static void share_fixes(rf_walk *self, const hunk_in_hand *in_hand, rf_commit_set makers) {
    const rf_hunk *hunk = in_hand->hunk;
    size_t first = hunk->old_first - (!hunk->old_count && hunk->old_first);
    size_t end = hunk->old_first + MAX(hunk->old_count, 1);
    const GArray *commits = rf_commit_sets_start_list(self->sets);
    rf_commit_sets_list(self->sets, makers);
    for (size_t c = 0; c < commits->len; c++) {
        uint32_t commit = g_array_index(commits, uint32_t, c);
        if (!rf_code_history_is_fix(self->history, commit))
            continue;
        for (size_t i = first; i < end; i++)
            rf_fix_shares_add_line(self->shares, line_at(in_hand->old_lines, i)->row);
        rf_fix_shares_end_hunk(self->shares, commit);
    }
}

/* Returns the commits that made it. */
static rf_commit_set apply_hunk(rf_walk *self, const hunk_in_hand *in_hand) {
    size_t start = self->new_lines->len, count = in_hand->hunk->new_count;
    g_array_set_size(self->new_lines, start + count);
    rf_commit_set deleters = find_deleters(self, in_hand), writers = RF_NONE;
    if (count) {
        writers = find_writers(self, in_hand, line_at(self->new_lines, start));
        inherit(self, in_hand, line_at(self->new_lines, start));
    }
    if (count || start) {
        rf_authorship *marked = &line_at(self->new_lines, count ? start : start - 1)->past;
        marked->commits = rf_commit_sets_join(self->sets, marked->commits, deleters);
    }
    rf_commit_set makers = rf_commit_sets_join(self->sets, writers, deleters);
    if (self->shares)
        share_fixes(self, in_hand, makers);
    return makers;
}

static void keep_lines(rf_walk *self, const GArray *old_lines, size_t first, size_t end) {
    if (first < end)
        g_array_append_vals(self->new_lines, line_at(old_lines, first), end - first);
}

static rf_commit_set apply_diff(rf_walk *self, rf_followed_file *file, const rf_diff *diff,
                                hunk_in_hand in_hand) {
    g_array_set_size(self->new_lines, 0);
    in_hand.old_lines = file->lines;
    in_hand.old_hashes = rf_diff_lines(diff);
    size_t done = 0;
    rf_commit_set makers = RF_NONE;
    for (in_hand.hunk = diff->hunks; in_hand.hunk < diff->hunks + diff->hunk_count;
         in_hand.hunk++) {
        in_hand.new_hashes = in_hand.old_hashes + in_hand.hunk->old_count;
        keep_lines(self, file->lines, done, in_hand.hunk->old_first);
        makers = rf_commit_sets_join(self->sets, makers, apply_hunk(self, &in_hand));
        done = in_hand.hunk->old_first + in_hand.hunk->old_count;
        in_hand.old_hashes = in_hand.new_hashes + in_hand.hunk->new_count;
    }
    keep_lines(self, file->lines, done, file->lines->len);
    g_array_append_vals(g_array_set_size(file->lines, 0), self->new_lines->data,
                        self->new_lines->len);
    return makers;
}

/* Of a branch's edits, those that the merge shows no trace of were undone, or the main line had
 * them already. */
static void apply_branch(rf_walk *self, rf_followed_file *file, const rf_diff *diff,
                         const rf_branch_file *branch_file) {
    const GArray *edits = rf_branch_file_edits(branch_file);
    hunk_in_hand in_hand = {.branch_file = branch_file,
                            .commit = g_array_index(edits, rf_edit, edits->len - 1).commit};
    rf_commit_set makers = apply_diff(self, file, diff, in_hand);
    rf_commit_sets_start_list(self->sets);
    rf_commit_sets_list(self->sets, makers);
    for (size_t i = 0; i < edits->len; i++)
        if (rf_commit_sets_has_listed(self->sets, g_array_index(edits, rf_edit, i).commit))
            g_array_append_val(file->edits, g_array_index(edits, rf_edit, i));
}

static void apply_change(rf_walk *self, const rf_change *change, const rf_branch *branch) {
    rf_followed_file *file = file_before(self, change);
    const rf_diff *diff = change->diff;
    const rf_branch_file *branch_file = branch && diff ? rf_branch_file_of(branch, change) : NULL;
    if (branch_file) {
        apply_branch(self, file, diff, branch_file);
    } else if (!diff) {
        g_array_append_vals(file->edits, &(rf_edit){self->next, 0}, 1);
        g_array_set_size(file->lines, 0);
    } else if (diff->hunk_count) {
        g_array_append_vals(file->edits, &(rf_edit){self->next, diff->line_count}, 1);
        apply_diff(self, file, diff, (hunk_in_hand){.commit = self->next});
    }
    rf_followed_file after = *file;
    *file = (rf_followed_file){0};
    clear_file(&self->files[change->path]);
    if (change->new_blob)
        self->files[change->path] = after;
    else
        clear_file(&after);
}

static void apply_commit(rf_walk *self) {
    const rf_commit_changes *commit = &self->history->commits[self->next];
    bool is_silent = self->history->judgements[self->next].role == RF_SILENT_MERGE;
    g_autoptr(rf_branch) branch =
        is_silent ? rf_branch_new(self->history, self->next, self->sets) : NULL;
    g_hash_table_remove_all(self->deleted);
    for (size_t i = 0; i < commit->count; i++)
        if (commit->changes[i].diff)
            note_deleted(self, &commit->changes[i]);
    for (size_t i = 0; i < commit->count; i++)
        apply_change(self, &commit->changes[i], branch);
}

void rf_walk_to(rf_walk *self, size_t commit, double *fixes) {
    self->shares = fixes ? rf_fix_shares_new(self->history->log->count) : NULL;
    for (; self->next <= commit; self->next++)
        if (self->history->log->commits[self->next].main_line &&
            self->history->commits[self->next].count)
            apply_commit(self);
    if (fixes)
        rf_fix_shares_pay(self->shares, fixes);
    g_clear_pointer(&self->shares, rf_fix_shares_free);
}
