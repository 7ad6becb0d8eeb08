#include "clients/scan/review/review.h"

#include "clients/connection/findings.h"
#include "clients/scan/review/companions.h"
#include "clients/scan/review/touched.h"
#include "clients/scan/stream/modules.h"
#include "clients/scan/stream/story.h"

typedef struct {
    const rf_range *range;
    const rf_scan *scan;
    const rf_module_table *table;
    const rf_touched *touched;
} review;

static const rf_touched_module *touched_at(const review *self, size_t i) {
    return &g_array_index(self->touched->modules, rf_touched_module, i);
}

/* A project from another release may have other columns, and then cannot judge these rows. */
static bool can_rank(const json_t *schema, const rf_scan *scan) {
    const json_t *record = rf_optional_field(rf_field_at(schema, "settings"), "scan");
    g_autoptr(rf_schema) own = rf_schema_new();
    bool fits = json_is_object(record) && rf_schema_define(own, schema, NULL) &&
                !g_strcmp0(rf_string_at(record, "per"), scan->per_file ? "file" : "function");
    for (size_t c = 0; fits && c < RF_COLUMN_COUNT; c++)
        fits = rf_names_find(own->column_names, rf_text_of(rf_measure_name(c))) != RF_NONE;
    return fits;
}

/* Risks are reckoned beside the other modules, so the engine is given them all. */
static bool prepare_engine(const review *self, const rf_recipient *engine, GBytes *prior,
                           GError **error) {
    if (!rf_send_setup(engine, self->scan, NULL, json_pack("{ss}", "order", "density"), prior,
                       error))
        return false;
    g_autoptr(rf_names) columns = rf_scan_columns(true);
    g_autoptr(rf_batch_builder) rows = rf_batch_builder_new(columns);
    for (size_t row = 0; row < self->table->rows; row++)
        rf_add_table_row(rows, columns, self->table, row);
    json_t *put = json_pack("{ss si}", "feed", RF_SCAN_EXTRACTOR, "seq", 1);
    return rf_recipient_tell(engine, RF_OP_PUT, put, rf_batch_builder_batch(rows), error);
}

/* Ranks the touched modules, and gives each its fixes from before the change, by its id. */
static json_t *rank(const review *self, const rf_recipient *ranker, json_t *extras,
                    GError **error) {
    const rf_module_table *table = self->table;
    g_autoptr(rf_names) columns = rf_scan_columns(true);
    g_autoptr(rf_batch_builder) rows = rf_batch_builder_new(columns);
    rf_file_past past = {0};
    for (size_t i = 0; i < self->touched->modules->len; i++) {
        size_t row = touched_at(self, i)->row;
        if (!i || table->places[row].file != table->places[touched_at(self, i - 1)->row].file)
            past = rf_replay_past(self->scan->replay, table, row);
        rf_add_table_row(rows, columns, table, row);
        rf_add_place_and_reason(rows, table, row, &past);
        json_t *fixes = rf_fixes_document(self->scan, past.modules[table->places[row].module]);
        for (size_t f = json_array_size(fixes); f--;)
            if (rf_range_holds(self->range, rf_string_at(json_array_get(fixes, f), "commit")))
                json_array_remove(fixes, f);
        g_autofree char *id = rf_table_id(table, row);
        json_object_set_new(extras, id,
                            json_pack("{sO so ss}", "changed", touched_at(self, i)->changed,
                                      "fixes", fixes, "old_path", touched_at(self, i)->old_path));
    }
    rf_batch none = {.ids = &(rf_text){0}};
    return ranker->call(ranker->context, RF_OP_NEXT, json_object(),
                        self->touched->modules->len ? rf_batch_builder_batch(rows) : &none, error);
}

/* {id: [finding]}, of those that no fix has followed. */
static json_t *open_findings(rf_connection *project, GError **error) {
    g_autoptr(json_t) reply =
        project ? rf_all_findings(project, error) : json_pack("{s[]}", "findings");
    if (!reply)
        return NULL;
    json_t *by_id = json_object();
    size_t i;
    json_t *finding;
    json_array_foreach (rf_field_at(reply, "findings"), i, finding) {
        const char *id = rf_string_at(finding, "id");
        if (!rf_finding_is_open(finding))
            continue;
        if (!rf_optional_field(by_id, id))
            json_object_set_new(by_id, id, json_array());
        json_array_append(rf_field_at(by_id, id), finding);
    }
    return by_id;
}

/* In the project, a module of a renamed file may still have its old id. */
static void complete_modules(json_t *modules, const json_t *extras, const json_t *findings) {
    size_t i;
    json_t *module;
    json_array_foreach (modules, i, module) {
        const char *id = rf_string_at(module, "id");
        json_object_update(module, rf_field_at(extras, id));
        g_autofree char *old_id = g_strconcat(rf_string_at(module, "old_path"),
                                              id + strlen(rf_string_at(module, "path")), NULL);
        json_t *own = rf_optional_field(findings, rf_optional_field(findings, id) ? id : old_id);
        json_object_set_new(module, "findings", own ? json_incref(own) : json_array());
    }
}

static json_t *describe_change(const review *self, bool has_project) {
    const rf_range *range = self->range;
    size_t commits = rf_names_count(range->commits) - range->has_uncommitted;
    return json_pack("{ss? ss? ss? sI sb sI sb sb}", "base", range->base, "against", range->against,
                     "tip", range->has_uncommitted ? NULL : range->tip, "commits",
                     (json_int_t)commits, "uncommitted", range->has_uncommitted, "files",
                     (json_int_t)rf_names_count(self->touched->paths), "project", has_project,
                     "whole_history", rf_scan_has_whole_history(self->scan));
}

json_t *rf_review(const rf_range *range, rf_scan *scan, rf_connection *project,
                  const json_t *schema, GBytes *prior, GError **error) {
    scan->period_months = MAX(rf_options_period_months(scan->options), 1U);
    if (!rf_scan_read(scan, 0, error))
        return NULL;
    g_autoptr(rf_module_table) table = rf_replay_next(scan->replay);
    g_autoptr(rf_touched) touched = rf_touched_new(range, scan, table, error);
    review self = {range, scan, table, touched};
    g_autoptr(rf_engine) engine = can_rank(schema, scan) ? NULL : rf_engine_new();
    rf_recipient ranker = engine ? rf_engine_recipient(engine) : rf_project_recipient(project);
    if (!touched || (engine && !prepare_engine(&self, &ranker, prior, error)))
        return NULL;
    g_autoptr(json_t) extras = json_object();
    g_autoptr(json_t) reply = rank(&self, &ranker, extras, error);
    g_autoptr(json_t) findings = reply ? open_findings(project, error) : NULL;
    json_t *missing = findings ? rf_missing_companions(range, scan, touched->paths, error) : NULL;
    if (!missing)
        return NULL;
    complete_modules(rf_field_at(reply, "modules"), extras, findings);
    json_object_update_new(
        reply, json_pack("{so so}", "change", describe_change(&self, !engine), "missing", missing));
    return g_steal_pointer(&reply);
}
