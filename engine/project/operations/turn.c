#include "engine/project/operations/turn.h"

#include "engine/project/ledger/past.h"
#include "proto/digest.h"

const char *rf_turn_text(const rf_turn *self, const char *field, const char *otherwise) {
    const char *text = rf_optional_string(self->request->fields, field);
    return text ? text : otherwise;
}

size_t rf_turn_count(const rf_turn *self, const char *field, size_t otherwise) {
    const json_t *count = json_object_get(self->request->fields, field);
    return count ? (size_t)json_integer_value(count) : otherwise;
}

bool rf_turn_flag(const rf_turn *self, const char *field) {
    return json_is_true(json_object_get(self->request->fields, field));
}

bool rf_turn_role(const rf_turn *self, rf_role *role, GError **error) {
    static const char *const NAMES[] = {
        [RF_ROLE_BULK] = "bulk", [RF_ROLE_TEST] = "test", [RF_ROLE_REFERENCE] = "reference"};
    const char *name = rf_turn_text(self, "as", NULL);
    for (*role = 0; *role < G_N_ELEMENTS(NAMES); ++*role)
        if (g_strcmp0(name, NAMES[*role]) == 0)
            return true;
    return rf_fail(error, RF_ERROR_INVALID, "as: \"%s\" is none of bulk, test and reference", name);
}

bool rf_turn_extractor(const rf_turn *self, uint32_t *bits, GError **error) {
    const rf_names *extractors = self->ledger->schema->extractors;
    const char *name = rf_turn_text(self, "extractor", NULL);
    if (!name)
        return true;
    uint32_t number = rf_names_find(extractors, rf_text_of(name));
    if (number == RF_NONE) {
        g_autofree char *known = rf_names_join(extractors);
        return rf_fail(error, RF_ERROR_UNKNOWN,
                       "there is no extractor \"%s\"; the extractors are %s", name,
                       *known ? known : "none yet");
    }
    *bits = 1U << number;
    return true;
}

uint32_t *rf_turn_modules(const rf_turn *self, const rf_modules *table, GError **error) {
    const rf_batch *batch = &self->request->batch;
    g_autofree uint32_t *modules = g_new(uint32_t, batch->rows + 1);
    rf_names_find_all(table->ids, batch->ids, batch->rows, modules);
    for (size_t r = 0; r < batch->rows; r++) {
        if (modules[r] == RF_NONE) {
            g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "ids[%zu]: there is no %s \"%.*s\"", r,
                        table->is_reference ? "reference row" : "module",
                        RF_TEXT_ARGS(batch->ids[r]));
            return NULL;
        }
    }
    return g_steal_pointer(&modules);
}

bool rf_turn_labeler(const rf_turn *self, uint32_t *labeler, GError **error) {
    const rf_names *names = self->ledger->labelers->names;
    *labeler = rf_names_find(names, rf_text_of(rf_turn_text(self, "labeler", "")));
    return *labeler != RF_NONE || rf_names_count(names) < RF_MAX_LABELERS ||
           rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d labelers", RF_MAX_LABELERS);
}

uint32_t rf_turn_enrol_labeler(rf_turn *self) {
    return rf_record_word(self->ledger, RF_LIST_LABELERS,
                          rf_text_of(rf_turn_text(self, "labeler", "")));
}

/* The latest sample, unless that is of reference rows. Then the local modules are few, and all. */
static rf_frame *local_sample(const rf_ledger *ledger) {
    const rf_timeline *timeline = ledger->timeline;
    const rf_modules *local = ledger->local;
    rf_frame *sample = rf_frame_new(ledger->schema->column_count);
    if (timeline->last_sample == RF_NONE)
        return sample;
    const rf_lesson *latest = rf_lesson_at(timeline, timeline->last_sample);
    if (!latest->is_reference) {
        rf_ledger_gather_sample(ledger, latest, sample);
        return sample;
    }
    g_autoptr(GArray) versions = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t module = 0; module < local->modules->len; module++)
        if (rf_module_is_at_hand(local, module))
            g_array_append_val(versions, rf_module_at(local, module)->version);
    rf_sheet_gather(local->sheet, (const uint32_t *)versions->data, versions->len, sample);
    return sample;
}

rf_pool rf_turn_pool(rf_turn *self, const uint32_t *versions, size_t count) {
    const rf_ledger *ledger = self->ledger;
    if (!self->sample)
        self->sample = local_sample(ledger);
    rf_learner *learner = rf_trainer_decider(rf_models_trainer(self->models));
    rf_pool pool = {ledger->schema,
                    learner,
                    ledger->local->sheet,
                    versions,
                    count,
                    rf_frame_block(self->sample),
                    .opening_cost = rf_number_at(ledger->settings, "opening_cost")};
    if (ledger->schema->size_column != RF_NONE)
        rf_order_named(rf_string_at(ledger->settings, "order"), &pool.order, NULL);
    return pool;
}

bool rf_turn_is_scanned(const rf_turn *self) {
    return json_is_object(json_object_get(self->ledger->settings, "scan"));
}

int64_t rf_turn_today_ms(const rf_turn *self) {
    int64_t scanned_ms = rf_integer_at(json_object_get(self->ledger->settings, "scan"), "time");
    return scanned_ms > 0 ? scanned_ms : self->ledger->now_ms;
}

rf_pool rf_turn_model_pool(rf_turn *self, const uint32_t *versions, size_t count) {
    rf_pool pool = rf_turn_pool(self, versions, count);
    pool.learner = rf_trainer_learner(rf_models_trainer(self->models));
    return pool;
}

const char *rf_turn_mode(rf_turn *self) {
    return rf_mode_name(rf_judge_mode(rf_trainer_judge(rf_models_trainer(self->models))));
}

void rf_turn_reply(rf_turn *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    g_assert(fields);
    json_object_update_new(self->reply, fields);
}

void rf_turn_publish(rf_turn *self, const char *topic, json_t *fields) {
    json_t *event = json_pack("{ss sI sI}", "topic", topic, "number",
                              (json_int_t)rf_last_event(self->ledger) + 1, "time",
                              (json_int_t)self->ledger->now_ms);
    json_object_update_new(event, fields);
    rf_record_event(self->ledger, event);
    json_array_append_new(self->events, event);
}

json_t *rf_describe_version(const rf_ledger *ledger, const rf_modules *table, uint32_t version) {
    uint32_t module = rf_version_at(table, version)->module;
    rf_origin origin = rf_version_origin(table, version);
    const char *path =
        origin.path_plus_one ? rf_names_get(ledger->paths, origin.path_plus_one - 1) : NULL;
    return json_pack("{ss si ss? so? so?}", "id", rf_names_get(table->ids, module), "version",
                     (int)rf_version_ordinal(table, version), "path", path, "line",
                     origin.line ? json_integer(origin.line) : NULL, "end_line",
                     origin.end_line ? json_integer(origin.end_line) : NULL);
}

json_t *rf_describe_digest(const rf_modules *table, uint32_t version) {
    uint64_t digest = rf_version_origin(table, version).digest;
    char text[RF_DIGEST_TEXT_BYTES];
    return digest ? json_string(rf_digest_text(digest, text)) : json_null();
}

json_t *rf_describe_class(const rf_ledger *ledger, const rf_modules *table, rf_class class) {
    const rf_names *names =
        table->is_reference ? ledger->reference_classes : ledger->schema->classes;
    return class == RF_NO_CLASS ? json_null() : json_string(rf_names_get(names, class));
}

double rf_version_size(const rf_ledger *ledger, uint32_t version) {
    uint32_t column = ledger->schema->size_column;
    return column == RF_NONE ? NAN : rf_sheet_cell(ledger->local->sheet, version, column);
}

/* A prior is shown by its SHA-256, as `sha256sum` gives it for the model's file. */
json_t *rf_describe_settings(const json_t *settings) {
    json_t *document = json_deep_copy(settings);
    g_autoptr(GBytes) prior = rf_settings_prior(settings);
    g_autofree char *digest = prior ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, prior) : NULL;
    json_object_set_new(document, "prior", json_pack("s?", digest));
    json_object_del(document, "hindsight_lessons");
    return document;
}
