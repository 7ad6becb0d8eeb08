#include "clients/scan/review/touched.h"

#include "clients/scan/git/renames.h"

/* The change as one commit, with the files as they were before it. */
typedef struct {
    const rf_scan *scan;
    rf_names *paths;
    GArray *changes;  /* to code, as rf_change */
    rf_content *olds; /* for each */
    rf_source_path *sources;
    rf_cache *cache, *outlines;
} reading;

static void reading_clear(reading *self) {
    rf_cache_free(self->outlines);
    rf_cache_free(self->cache);
    g_free(self->sources);
    g_free(self->olds);
    g_array_unref(self->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, reading_clear)

/* A deleted file may be older than the history that was read, so it goes by its name. */
static bool is_code(const rf_code_history *history, const rf_path_change *change) {
    uint32_t path = rf_names_find(history->paths, rf_text_of(change->path));
    return path == RF_NONE ? rf_code_extension(change->path) != NULL
                           : history->sources[path].kind == RF_CODE;
}

static bool list_changes(reading *self, const rf_range *range, GError **error) {
    const rf_git_access *access = &self->scan->access;
    rf_log log = {&(rf_commit){.id = range->tip, .parent = range->base}, .count = 1};
    size_t uncounted = 0;
    g_autofree rf_text *list =
        rf_changes_of(access, self->cache, &log, &(bool){true}, &uncounted, error);
    if (!list)
        return false;
    for (rf_path_change listed; rf_next_change(list, &listed);) {
        uint32_t path = rf_names_intern(self->paths, rf_text_of(listed.path));
        rf_change change = {path, path, .old_blob = listed.old_blob, .new_blob = listed.new_blob};
        if (is_code(self->scan->history, &listed))
            g_array_append_val(self->changes, change);
    }
    return rf_renames_find(access, self->paths, &self->changes, 1, &uncounted, error) &&
           rf_diffs_find(access, self->cache, (rf_change *)(void *)self->changes->data,
                         self->changes->len, error);
}

/* Without the old version, every function of the file would look changed. That is borne where an
 * object is lost, but a partial clone lacks nearly all of them, and can fetch them. */
static bool check_at_hand(const reading *self, const rf_range *range, GError **error) {
    if (!range->repository->partial || !range->base)
        return true;
    for (size_t i = 0; i < self->changes->len; i++) {
        const rf_change *change = &g_array_index(self->changes, rf_change, i);
        if (!change->is_absent || !change->new_blob)
            continue;
        g_autofree char *path = rf_path_text(rf_names_get(self->paths, change->path));
        return rf_fail(error, RF_ERROR_UNKNOWN,
                       "this partial clone lacks a version of %s, and riffle fetches nothing; "
                       "`git diff --stat %.12s %.12s` fetches what is needed",
                       path, range->base, range->has_uncommitted ? "HEAD" : range->tip);
    }
    return true;
}

/* Those of the changes that edit a file come first, in the same order. */
static bool outline_olds(reading *self, GError **error) {
    self->olds = g_new(rf_content, self->changes->len + 1);
    self->sources = g_new(rf_source_path, self->changes->len + 1);
    size_t count = 0, parsed;
    for (size_t i = 0; i < self->changes->len; i++) {
        const rf_change *change = &g_array_index(self->changes, rf_change, i);
        if (!change->old_blob || !change->new_blob)
            continue;
        const char *extension = rf_code_extension(rf_names_get(self->paths, change->old_path));
        self->sources[count] = (rf_source_path){.extension = extension, .vouched = !extension};
        self->olds[count] =
            (rf_content){change->path, &self->sources[count], change->old_blob, .is_latest = true};
        count++;
    }
    return rf_contents_find(&self->scan->access, self->outlines, self->olds, count, &parsed, error);
}

static bool is_as_before(const rf_outline *old, const rf_outline *new, size_t module) {
    for (size_t m = 0; old && m < old->module_count; m++)
        if (old->modules[m].digest == new->modules[module].digest &&
            g_str_equal(rf_outline_name(old, m), rf_outline_name(new, module)))
            return true;
    return false;
}

static void mark_line(json_t *const *changed, const rf_outline *outline, size_t line) {
    uint32_t module = rf_outline_module_at(outline, line);
    if (module == RF_NONE || !changed[module])
        return;
    json_t *last = json_array_get(changed[module], json_array_size(changed[module]) - 1);
    if (last && (size_t)json_integer_value(json_array_get(last, 1)) + 1 >= line)
        json_array_set_new(last, 1, json_integer((json_int_t)line));
    else
        json_array_append_new(changed[module], json_pack("[ii]", (int)line, (int)line));
}

/* `changed` has a list for each module that differs, and NULL for the others. */
static void mark_hunks(json_t *const *changed, const rf_outline *outline, const rf_diff *diff) {
    int64_t shift = 0;
    for (const rf_hunk *hunk = diff->hunks; hunk < diff->hunks + diff->hunk_count; hunk++) {
        size_t before = hunk->old_first + shift;
        for (size_t line = before + 1; line <= before + hunk->new_count; line++)
            mark_line(changed, outline, line);
        if (!hunk->new_count) {
            uint32_t owner = rf_outline_module_at(outline, before);
            mark_line(changed, outline, owner != RF_NONE && changed[owner] ? before : before + 1);
        }
        shift += (int64_t)hunk->new_count - hunk->old_count;
    }
}

static void add_file(rf_touched *self, const rf_module_table *table, size_t row,
                     const rf_change *change, const rf_outline *old) {
    const rf_table_row *first = &table->places[row];
    const rf_outline *outline = first->outline;
    g_autofree json_t **changed = g_new0(json_t *, outline->module_count);
    for (size_t m = 0; m < outline->module_count; m++)
        if (outline->modules[m].lines && outline->modules[m].digest &&
            !is_as_before(old, outline, m))
            changed[m] = json_array();
    if (change->diff)
        mark_hunks(changed, outline, change->diff);
    for (; row < table->rows && table->places[row].file == first->file; row++) {
        json_t *lines = changed[table->places[row].module];
        if (!lines)
            continue;
        int line = (int)rf_table_module(table, row)->line;
        if (!json_array_size(lines))
            json_array_append_new(lines, json_pack("[ii]", line, line));
        rf_touched_module found = {row, lines,
                                   rf_path_text(rf_names_get(self->paths, change->old_path))};
        g_array_append_val(self->modules, found);
    }
}

static void add_files(rf_touched *self, const reading *read, const rf_module_table *table) {
    size_t path_count = rf_names_count(self->paths);
    g_autofree const rf_change **changes = g_new0(const rf_change *, path_count + 1);
    g_autofree const rf_outline **olds = g_new0(const rf_outline *, path_count + 1);
    for (size_t i = 0, edits = 0; i < read->changes->len; i++) {
        const rf_change *change = &g_array_index(read->changes, rf_change, i);
        changes[change->path] = change;
        if (change->old_blob && change->new_blob)
            olds[change->path] = read->olds[edits++].outline;
    }
    for (size_t row = 0; row < table->rows; row++) {
        rf_text name = rf_names_text(table->history->paths, table->places[row].file->path);
        uint32_t path =
            rf_table_starts_file(table, row) ? rf_names_find(self->paths, name) : RF_NONE;
        if (path == RF_NONE || !changes[path])
            continue;
        g_autofree rf_outline *whole =
            olds[path] && read->scan->per_file ? rf_outline_as_one(olds[path]) : NULL;
        add_file(self, table, row, changes[path], whole ? whole : olds[path]);
    }
}

static void clear_module(void *held) {
    rf_touched_module *module = held;
    json_decref(module->changed);
    g_free(module->old_path);
}

rf_touched *rf_touched_new(const rf_range *range, const rf_scan *scan, const rf_module_table *table,
                           GError **error) {
    g_autoptr(rf_touched) self = g_new(rf_touched, 1);
    *self = (rf_touched){g_array_new(false, false, sizeof(rf_touched_module)), rf_names_new()};
    g_array_set_clear_func(self->modules, clear_module);
    g_auto(reading) read = {scan, self->paths, g_array_new(false, false, sizeof(rf_change)),
                            .cache = rf_cache_new((rf_cache_directory){0}, NULL),
                            .outlines = rf_contents_cache_new(scan->access.cache_directory)};
    if (!list_changes(&read, range, error) || !check_at_hand(&read, range, error) ||
        !outline_olds(&read, error))
        return NULL;
    add_files(self, &read, table);
    return g_steal_pointer(&self);
}

void rf_touched_free(rf_touched *self) {
    if (!self)
        return;
    g_array_unref(self->modules);
    rf_names_free(self->paths);
    g_free(self);
}
