#include "engine/project/ledger/ledger.h"

#include "engine/learning/training/lineup.h"

enum { DEFAULT_LEASE_SECONDS = 3600, DEFAULT_AUDIT_EVERY = 5 };

void rf_give_default_classes(rf_schema *schema) {
    rf_schema_add_class(schema, rf_text_of("good"));
    schema->target = rf_schema_add_class(schema, rf_text_of("bad"));
}

static json_t *default_learners(void) {
    g_auto(GStrv) names = g_strsplit(RF_DEFAULT_LEARNERS, ",", -1);
    json_t *learners = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(learners, json_string(*name));
    return learners;
}

json_t *rf_default_settings(void) {
    json_t *settings = json_pack(
        "{si so ss si si si si ss sn}", "era", 1, "learners", default_learners(), "strategy",
        "informed", "seed", 1, "lease_seconds", DEFAULT_LEASE_SECONDS, "audit_every",
        DEFAULT_AUDIT_EVERY, "window", RF_DEFAULT_WINDOW, "discretize", "none", "repository");
    json_object_update_new(settings, json_pack("{ss si si si}", "order", "risk", "opening_cost", 0,
                                               "period_days", 0, "wait_seconds", 0));
    return settings;
}

static void clear_feed(void *feed) {
    g_array_unref(((rf_feed *)feed)->digests);
}

rf_ledger *rf_ledger_new(void) {
    rf_ledger *self = g_new0(rf_ledger, 1);
    self->schema = rf_schema_new();
    rf_give_default_classes(self->schema);
    self->settings = rf_default_settings();
    self->local = rf_modules_new(false);
    self->reference = rf_modules_new(true);
    self->paths = rf_names_new();
    self->reasons = rf_names_new();
    self->notes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->reference_classes = rf_names_new();
    self->feed_names = rf_names_new();
    self->feeds = g_array_new(false, false, sizeof(rf_feed));
    g_array_set_clear_func(self->feeds, clear_feed);
    self->labels = g_array_new(false, false, sizeof(rf_label));
    self->earlier_labels = g_array_new(false, false, sizeof(uint32_t));
    self->labelers = rf_labelers_new();
    self->timeline = rf_timeline_new();
    self->forecasts = rf_forecasts_new();
    self->touched = g_array_new(false, false, sizeof(rf_touched));
    self->retirements = g_array_new(false, false, sizeof(rf_retirement));
    self->refusals = json_object();
    self->label_numbers = rf_numbering_new();
    self->waiting = rf_waiting_labels_new();
    self->replacements = rf_replacements_new();
    self->events = rf_names_new();
    return self;
}

void rf_ledger_free(rf_ledger *self) {
    if (!self)
        return;
    rf_schema_free(self->schema);
    json_decref(self->settings);
    rf_modules_free(self->local);
    rf_modules_free(self->reference);
    rf_names_free(self->paths);
    rf_names_free(self->reasons);
    g_hash_table_unref(self->notes);
    rf_names_free(self->reference_classes);
    rf_names_free(self->feed_names);
    g_array_unref(self->feeds);
    g_array_unref(self->labels);
    g_array_unref(self->earlier_labels);
    rf_labelers_free(self->labelers);
    rf_timeline_free(self->timeline);
    rf_forecasts_free(self->forecasts);
    g_array_unref(self->touched);
    g_array_unref(self->retirements);
    g_array_unref(self->label_numbers);
    json_decref(self->refusals);
    g_tree_unref(self->waiting);
    g_tree_unref(self->replacements);
    rf_names_free(self->events);
    g_free(self);
}

json_t *rf_definition_of(const rf_schema *schema) {
    json_t *definition = rf_schema_document(schema);
    if (!schema->goal)
        json_object_del(definition, "goal");
    return definition;
}

uint32_t rf_live_extractors(const rf_schema *schema) {
    uint32_t live = 0;
    for (size_t c = 0; c < schema->column_count; c++)
        live |= (uint32_t)!schema->columns[c].retired << schema->columns[c].extractor;
    return live;
}

uint32_t rf_holding_label(const rf_ledger *self, const rf_version *version) {
    uint32_t fed = RF_NONE;
    for (uint32_t label = version->label; label != RF_NONE; label = rf_label_before(self, label)) {
        unsigned flags = rf_label_at(self, label)->flags;
        if (!(flags & (RF_LABEL_FED | RF_LABEL_REPLACED | RF_LABEL_WITHDRAWN)))
            return label;
        if (flags & RF_LABEL_FED && fed == RF_NONE)
            fed = label;
    }
    return fed;
}

uint32_t rf_label_by(const rf_ledger *self, const rf_version *version, uint32_t labeler) {
    uint32_t label = version->label;
    for (; label != RF_NONE; label = rf_label_before(self, label)) {
        const rf_label *given = rf_label_at(self, label);
        if ((given->flags & RF_LABEL_FED ? RF_NONE : given->author) == labeler)
            break;
    }
    return label;
}

rf_class rf_goal_class(const rf_ledger *self, const rf_modules *table, const rf_version *version) {
    if (!table->is_reference || version->class == RF_NO_CLASS)
        return version->class;
    rf_text name = rf_names_text(self->reference_classes, version->class);
    uint32_t class = rf_names_find(self->schema->classes, name);
    return class == RF_NONE ? RF_NO_CLASS : class;
}

bool rf_lease_is_open(const rf_ledger *self, const rf_lease *lease) {
    return lease->link.data && lease->expiry_ms > self->now_ms &&
           rf_module_at(self->local, lease->module)->pool_place != RF_NONE &&
           rf_version_at(self->local, lease->version)->class == RF_NO_CLASS;
}

size_t rf_open_lease_count(const rf_ledger *self) {
    size_t count = 0;
    for (const GList *link = self->labelers->reserved.head; link; link = link->next)
        count += rf_lease_is_open(self, link->data);
    return count;
}

int64_t rf_lease_expiry_ms(const rf_ledger *self) {
    return self->now_ms + (int64_t)ceil(1000 * rf_number_at(self->settings, "lease_seconds"));
}
