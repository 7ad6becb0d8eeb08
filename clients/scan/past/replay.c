#include "clients/scan/past/replay.h"

typedef struct {
    uint32_t commit;
    size_t first_content, content_count;
} stop;

struct rf_replay {
    const rf_code_history *history;
    bool per_file;
    stop *stops;
    size_t stop_count, next_stop, parsed;
    GArray *contents;
    rf_cache *outlines;
    rf_walk *walk;
    rf_touch_finder *touches;
};

static int compare_paths(const void *first, const void *second, void *paths) {
    return strcmp(rf_names_get(paths, *(const uint32_t *)first),
                  rf_names_get(paths, *(const uint32_t *)second));
}

static void undo(const rf_code_history *history, size_t commit, const char **blobs) {
    for (size_t i = 0;
         history->log->commits[commit].main_line && i < history->commits[commit].count; i++) {
        const rf_change *change = &history->commits[commit].changes[i];
        blobs[change->path] = NULL;
        blobs[change->old_path] = change->old_blob;
    }
}

/* Each stop's files are the scanned commit's, with the later changes undone. */
static void list_contents(rf_replay *self, const uint32_t *stops, size_t count) {
    const rf_code_history *history = self->history;
    g_autofree const char **blobs = g_new(const char *, rf_names_count(history->paths));
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t path = 0; path < rf_names_count(history->paths); path++) {
        blobs[path] = history->sources[path].blob;
        if (history->sources[path].kind == RF_CODE)
            g_array_append_val(code, path);
    }
    g_array_sort_with_data(code, compare_paths, history->paths);
    for (size_t s = count, commit = history->log->count - 1; s--;) {
        for (; commit > stops[s]; commit--)
            undo(history, commit, blobs);
        size_t first = self->contents->len;
        for (size_t i = 0; i < code->len; i++) {
            uint32_t path = g_array_index(code, uint32_t, i);
            rf_content content = {path, &history->sources[path], .blob = blobs[path],
                                  .is_latest = s == count - 1};
            if (content.blob)
                g_array_append_val(self->contents, content);
        }
        self->stops[s] = (stop){stops[s], first, self->contents->len - first};
    }
}

/* What the scanned commit has at a path decides for all its versions. */
static void leave_out_by_content(const rf_replay *self, rf_code_history *history) {
    for (size_t i = 0; i < self->stops[self->stop_count - 1].content_count; i++) {
        const rf_content *latest = &g_array_index(self->contents, rf_content, i);
        history->sources[latest->path].kind = latest->kind;
    }
}

rf_replay *rf_replay_new(const rf_git_access *access, rf_code_history *history,
                         const uint32_t *stops, size_t count, bool per_file, GError **error) {
    g_autoptr(rf_replay) self = g_new(rf_replay, 1);
    *self = (rf_replay){.history = history,
                        .per_file = per_file,
                        .stops = g_new(stop, count),
                        .stop_count = count,
                        .contents = g_array_new(false, false, sizeof(rf_content)),
                        .outlines = rf_contents_cache_new(access->cache_directory),
                        .walk = rf_walk_new(history)};
    self->touches = rf_touch_finder_new(history, self->walk);
    list_contents(self, stops, count);
    if (!rf_contents_find(access, self->outlines, (rf_content *)(void *)self->contents->data,
                          self->contents->len, &self->parsed, error))
        return NULL;
    leave_out_by_content(self, history);
    return rf_code_history_compare(history, access, error) ? g_steal_pointer(&self) : NULL;
}

void rf_replay_free(rf_replay *self) {
    if (!self)
        return;
    rf_touch_finder_free(self->touches);
    rf_walk_free(self->walk);
    rf_cache_free(self->outlines);
    g_array_unref(self->contents);
    g_free(self->stops);
    g_free(self);
}

size_t rf_replay_parsed(const rf_replay *self) {
    return self->parsed;
}

/* The last stop's contents stand first. */
bool rf_replay_has_code_at_end(const rf_replay *self) {
    for (size_t i = 0; i < self->stops[self->stop_count - 1].content_count; i++) {
        const rf_outline *outline = g_array_index(self->contents, rf_content, i).outline;
        if (outline && outline->lines > outline->test_lines)
            return true;
    }
    return false;
}

rf_walk *rf_replay_walk(rf_replay *self) {
    return self->walk;
}

const rf_touch_finder *rf_replay_touches(const rf_replay *self) {
    return self->touches;
}

void rf_module_table_free(rf_module_table *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->whole_outlines);
    g_free(self->fixes);
    g_free(self->cells);
    g_free(self->places);
    g_free(self);
}

char *rf_table_id(const rf_module_table *self, size_t row) {
    const rf_table_row *place = &self->places[row];
    g_autofree char *path = rf_path_text(rf_names_get(self->history->paths, place->file->path));
    return place->module
               ? g_strconcat(path, ":", rf_outline_name(place->outline, place->module), NULL)
               : g_steal_pointer(&path);
}

static void list_rows(const rf_replay *self, const stop *here, rf_module_table *table) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(rf_table_row));
    for (size_t i = 0; i < here->content_count; i++) {
        const rf_content *file =
            &g_array_index(self->contents, rf_content, here->first_content + i);
        if (file->kind != RF_CODE || file->source->kind != RF_CODE)
            continue;
        table->files++;
        rf_table_row place = {file,
                              self->per_file ? rf_outline_as_one(file->outline) : file->outline, 0};
        if (self->per_file)
            g_ptr_array_add(table->whole_outlines, (rf_outline *)place.outline);
        table->unparsed_files += file->outline->parse_result == RF_PARSE_TOO_SLOW;
        for (; place.module < place.outline->module_count; place.module++)
            if (place.outline->modules[place.module].lines)
                g_array_append_val(places, place);
    }
    table->rows = places->len;
    table->places = g_array_steal(places, NULL);
}

rf_file_past rf_replay_past(rf_replay *self, const rf_module_table *table, size_t row) {
    const rf_table_row *place = &table->places[row];
    return rf_touch_finder_find(self->touches, place->file->path, place->outline,
                                self->history->log->commits[table->commit].time);
}

/* The row after the last of the file whose first is `first`. */
static size_t end_of_file(const rf_module_table *table, size_t first) {
    size_t end = first;
    while (end < table->rows && table->places[end].file == table->places[first].file)
        end++;
    return end;
}

rf_module_table *rf_replay_next(rf_replay *self) {
    const stop *here = &self->stops[self->next_stop++];
    rf_walk_to(self->walk, here->commit, NULL);
    rf_module_table *table = g_new(rf_module_table, 1);
    *table = (rf_module_table){self->history, here->commit,
                               .whole_outlines = g_ptr_array_new_with_free_func(g_free)};
    list_rows(self, here, table);
    table->cells = g_new(double, table->rows *RF_COLUMN_COUNT);
    table->fixes = g_new0(double, table->rows);
    for (size_t first = 0, end; first < table->rows; first = end) {
        end = end_of_file(table, first);
        rf_file_past past = rf_replay_past(self, table, first);
        size_t modules = past.outline->module_count;
        g_autofree double *cells = g_new(double, modules *RF_COLUMN_COUNT);
        rf_measure_file(&past, cells, modules);
        for (size_t column = 0; column < RF_COLUMN_COUNT; column++)
            for (size_t row = first; row < end; row++)
                table->cells[column * table->rows + row] =
                    cells[column * modules + table->places[row].module];
    }
    g_autofree const char **paths = g_new(const char *, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        paths[row] = rf_names_get(self->history->paths, table->places[row].file->path);
    rf_measure_folders(paths, table->cells, table->rows);
    return table;
}

static void assign_lines(rf_replay *self, const rf_module_table *table, size_t first, size_t end) {
    const rf_outline *outline = table->places[first].outline;
    g_autofree uint32_t *rows = g_new(uint32_t, outline->module_count);
    memset(rows, 0xff, outline->module_count * sizeof *rows);
    for (size_t row = first; row < end; row++)
        rows[table->places[row].module] = row;
    GArray *lines =
        rf_walk_file(self->walk, table->places[first].file->path, outline->lines)->lines;
    const rf_outline_run *runs = rf_outline_runs(outline);
    for (size_t run = 0, line = 0; run < outline->run_count; run++)
        for (; line < runs[run].end_line; line++)
            g_array_index(lines, rf_line, line).row =
                runs[run].module == RF_NONE ? RF_NONE : rows[runs[run].module];
}

void rf_replay_await(rf_replay *self, rf_module_table *table, uint32_t until) {
    rf_walk_forget_rows(self->walk);
    for (size_t first = 0, end; first < table->rows; first = end) {
        end = end_of_file(table, first);
        assign_lines(self, table, first, end);
    }
    rf_walk_to(self->walk, until, table->fixes);
}
