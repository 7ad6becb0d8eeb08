#include "clients/scan/past/touches.h"

struct rf_touch_finder {
    const rf_code_history *history;
    rf_walk *walk;
    uint32_t *lines;   /* by commit, for the module or file in hand; else 0 */
    GArray *touches;   /* of rf_touch: the file's, and then each module's */
    GArray *commits;   /* of uint32_t, beside them */
    GArray *modules;   /* of rf_touches */
    GArray *next_runs; /* of uint32_t: by run, the next of its module; then by module, its first */
};

rf_touch_finder *rf_touch_finder_new(const rf_code_history *history, rf_walk *walk) {
    rf_touch_finder *self = g_new(rf_touch_finder, 1);
    *self = (rf_touch_finder){history,
                              walk,
                              g_new0(uint32_t, history->log->count),
                              g_array_new(false, false, sizeof(rf_touch)),
                              g_array_new(false, false, sizeof(uint32_t)),
                              g_array_new(false, false, sizeof(rf_touches)),
                              g_array_new(false, false, sizeof(uint32_t))};
    return self;
}

void rf_touch_finder_free(rf_touch_finder *self) {
    if (!self)
        return;
    g_array_unref(self->next_runs);
    g_array_unref(self->modules);
    g_array_unref(self->commits);
    g_array_unref(self->touches);
    g_free(self->lines);
    g_free(self);
}

static int compare_numbers(const void *first, const void *second) {
    uint32_t one = *(const uint32_t *)first, other = *(const uint32_t *)second;
    return (one > other) - (one < other);
}

/* Adds a touch for each listed commit that is recent enough, and returns how many. Their order
 * makes sums over them the same however far back the walk began. */
static size_t add_touches(rf_touch_finder *self, const GArray *listed, int64_t now) {
    size_t start = self->touches->len;
    if (listed->len > 1)
        qsort(listed->data, listed->len, sizeof(uint32_t), compare_numbers);
    for (size_t i = 0; i < listed->len; i++) {
        uint32_t number = g_array_index(listed, uint32_t, i);
        const rf_commit *commit = &self->history->log->commits[number];
        const rf_commit_changes *changes = &self->history->commits[number];
        rf_touch touch = {.time = commit->time,
                          .author = commit->author,
                          .files = MAX(changes->edited_files, 1),
                          .is_fix = rf_code_history_is_fix(self->history, number),
                          .lines = self->lines[number]};
        self->lines[number] = 0;
        if (now - touch.time > (int64_t)RF_HISTORY_DAYS * RF_DAY_SECONDS)
            continue;
        g_array_append_val(self->touches, touch);
        g_array_append_val(self->commits, number);
    }
    return self->touches->len - start;
}

static const GArray *list_of_file(rf_touch_finder *self, const rf_followed_file *file) {
    rf_commit_sets *sets = rf_walk_sets(self->walk);
    const GArray *listed = rf_commit_sets_start_list(sets);
    for (size_t i = 0; i < file->edits->len; i++) {
        const rf_edit *edit = &g_array_index(file->edits, rf_edit, i);
        rf_commit_sets_list(sets, edit->commit);
        self->lines[edit->commit] += edit->lines;
    }
    return listed;
}

static const uint32_t *link_runs(rf_touch_finder *self, const rf_outline *outline) {
    g_array_set_size(self->next_runs, outline->run_count + outline->module_count);
    uint32_t *next = (uint32_t *)(void *)self->next_runs->data, *first = next + outline->run_count;
    memset(first, 0xff, outline->module_count * sizeof *first);
    for (uint32_t run = outline->run_count; run--;) {
        uint32_t module = rf_outline_runs(outline)[run].module;
        if (module != RF_NONE) {
            next[run] = first[module];
            first[module] = run;
        }
    }
    return next;
}

static const GArray *list_of_module(rf_touch_finder *self, const rf_followed_file *file,
                                    const rf_outline *outline, const uint32_t *next_runs,
                                    size_t module) {
    rf_commit_sets *sets = rf_walk_sets(self->walk);
    const GArray *listed = rf_commit_sets_start_list(sets);
    const rf_outline_run *runs = rf_outline_runs(outline);
    rf_commit_set last = RF_NONE;
    for (uint32_t run = next_runs[outline->run_count + module]; run != RF_NONE;
         run = next_runs[run])
        for (size_t line = run ? runs[run - 1].end_line : 0; line < runs[run].end_line; line++) {
            rf_authorship past = g_array_index(file->lines, rf_line, line).past;
            if (past.commits != last)
                rf_commit_sets_list(sets, last = past.commits);
            if (past.writer != RF_NONE)
                self->lines[past.writer]++;
        }
    return listed;
}

rf_file_past rf_touch_finder_find(rf_touch_finder *self, uint32_t path, const rf_outline *outline,
                                  int64_t now) {
    const rf_followed_file *file = rf_walk_file(self->walk, path, outline->lines);
    g_array_set_size(self->touches, 0);
    g_array_set_size(self->commits, 0);
    rf_touches *modules =
        (rf_touches *)(void *)g_array_set_size(self->modules, outline->module_count)->data;
    rf_file_past past = {.path = rf_names_get(self->history->paths, path),
                         .outline = outline,
                         .now = now,
                         .file.count = add_touches(self, list_of_file(self, file), now),
                         .modules = modules};
    const uint32_t *next_runs = link_runs(self, outline);
    for (size_t m = 0; m < outline->module_count; m++)
        modules[m].count =
            add_touches(self, list_of_module(self, file, outline, next_runs, m), now);
    past.file.touches = (const rf_touch *)(void *)self->touches->data;
    for (size_t m = 0, start = past.file.count; m < outline->module_count;
         start += modules[m++].count)
        modules[m].touches = past.file.touches + start;
    return past;
}

uint32_t rf_touch_finder_commit(const rf_touch_finder *self, const rf_touch *touch) {
    return g_array_index(self->commits, uint32_t,
                         touch - (const rf_touch *)(void *)self->touches->data);
}
