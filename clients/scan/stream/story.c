#include "clients/scan/stream/story.h"

#include "clients/scan/git/objects.h"
#include "clients/scan/stream/modules.h"
#include "clients/scan/stream/reasons.h"

struct rf_stories {
    rf_repository *repository;
    char *cache_directory;
    rf_scan *scan;
    rf_module_table *table;
    rf_names *ids;
};

rf_stories *rf_stories_new(const rf_address *address, const json_t *settings, GError **error) {
    const json_t *record = rf_field_at(settings, "scan");
    const char *root = rf_string_at(settings, "repository"),
               *revision = rf_string_at(record, "commit");
    if (!root || !revision) {
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "this project names no scanned repository");
        return NULL;
    }
    g_autoptr(rf_stories) self = g_new0(rf_stories, 1);
    self->repository = rf_repository_new(root, error);
    g_autofree char *commit =
        self->repository ? rf_repository_resolve(self->repository, revision, error) : NULL;
    if (!commit)
        return NULL;
    self->cache_directory = rf_scan_cache_directory(address, self->repository->root);
    rf_git_access access = {self->repository, {self->cache_directory, true}, NULL};
    self->scan = rf_scan_new(&access, rf_field_at(record, "options"), commit, 0, error);
    if (!self->scan || !rf_scan_read(self->scan, 0, error))
        return NULL;
    self->table = rf_replay_next(self->scan->replay);
    self->ids = rf_names_new();
    for (size_t row = 0; row < self->table->rows; row++) {
        g_autofree char *id = rf_table_id(self->table, row);
        rf_names_append(self->ids, rf_text_of(id));
    }
    return g_steal_pointer(&self);
}

void rf_stories_free(rf_stories *self) {
    if (!self)
        return;
    rf_names_free(self->ids);
    rf_module_table_free(self->table);
    rf_scan_free(self->scan);
    g_free(self->cache_directory);
    rf_repository_free(self->repository);
    g_free(self);
}

static json_t *source_of(const rf_stories *self, const char *blob) {
    g_autoptr(rf_objects) objects = rf_objects_new(self->repository, NULL);
    g_autoptr(GBytes) content = objects ? rf_objects_blob(objects, blob, NULL) : NULL;
    g_autofree char *text = content ? g_utf8_make_valid(g_bytes_get_data(content, NULL),
                                                        (gssize)g_bytes_get_size(content))
                                    : NULL;
    return text ? json_string(text) : json_null();
}

json_t *rf_fixes_document(const rf_scan *scan, rf_touches touches) {
    json_t *fixes = json_array();
    for (size_t i = touches.count; i--;) {
        if (!touches.touches[i].is_fix)
            continue;
        uint32_t commit =
            rf_touch_finder_commit(rf_replay_touches(scan->replay), &touches.touches[i]);
        g_autofree char *subject = rf_subject_of(scan->judgements[commit].title);
        json_array_append_new(fixes, json_pack("{ss ss sI}", "commit",
                                               scan->log->commits[commit].id, "subject", subject,
                                               "time", (json_int_t)touches.touches[i].time * 1000));
    }
    return fixes;
}

static void add_lines(json_t *story, const rf_scan *scan, const rf_table_row *place) {
    const GArray *lines =
        rf_walk_file(rf_replay_walk(scan->replay), place->file->path, place->outline->lines)->lines;
    const rf_outline_run *runs = rf_outline_runs(place->outline);
    int64_t lately = rf_log_tip(scan->log)->time - RF_LATELY_DAYS * RF_DAY_SECONDS;
    json_t *own = json_array(), *changed = json_array();
    for (uint32_t run = 0, first = 0; run < place->outline->run_count;
         first = runs[run++].end_line) {
        if (runs[run].module != place->module)
            continue;
        json_array_append_new(own, json_pack("[ii]", (int)first + 1, (int)runs[run].end_line));
        for (uint32_t line = first; line < runs[run].end_line; line++) {
            uint32_t writer = g_array_index(lines, rf_line, line).past.writer;
            if (writer != RF_NONE && scan->log->commits[writer].time >= lately)
                json_array_append_new(
                    changed, json_pack("{si sI}", "line", (int)line + 1, "time",
                                       (json_int_t)scan->log->commits[writer].time * 1000));
        }
    }
    json_object_update_new(story, json_pack("{so so}", "own", own, "changed", changed));
}

json_t *rf_story_of(rf_stories *self, const char *id) {
    uint32_t row = rf_names_find(self->ids, rf_text_of(id));
    if (row == RF_NONE)
        return NULL;
    const rf_table_row *place = &self->table->places[row];
    const rf_outline_module *module = rf_table_module(self->table, row);
    rf_file_past past = rf_replay_past(self->scan->replay, self->table, row);
    g_autofree char *path = rf_path_text(past.path),
                    *digest = rf_module_digest(self->scan, self->table, row);
    json_t *story = json_pack("{ss si si ss so so}", "path", path, "line", (int)module->line,
                              "end_line", (int)module->end_line, "digest", digest, "source",
                              source_of(self, place->file->blob), "fixes",
                              rf_fixes_document(self->scan, past.modules[place->module]));
    add_lines(story, self->scan, place);
    return story;
}
