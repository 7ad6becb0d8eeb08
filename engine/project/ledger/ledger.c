#include "engine/project/ledger/ledger.h"

#include "engine/learning/learners/learner.h"
#include "engine/project/ledger/appliers.h"

enum { DEFAULT_LEASE_SECONDS = 3600, DEFAULT_AUDIT_EVERY = 5 };

static bool (*const APPLIERS[RF_FACT_END])(rf_ledger *, rf_reader *) = {
    [RF_FACT_SCHEMA] = rf_apply_schema,
    [RF_FACT_SETTINGS] = rf_apply_settings,
    [RF_FACT_WORD] = rf_apply_word,
    [RF_FACT_MESSAGE] = rf_apply_message,
    [RF_FACT_ROWS] = rf_apply_rows,
    [RF_FACT_ORIGIN_OF_FORMAT_1] = rf_apply_origin_of_format_1,
    [RF_FACT_ORIGINS] = rf_apply_origins,
    [RF_FACT_NOTE] = rf_apply_note,
    [RF_FACT_REMOVAL] = rf_apply_removal,
    [RF_FACT_COMPLETION] = rf_apply_completion,
    [RF_FACT_SURVEY] = rf_apply_survey,
    [RF_FACT_LABELS] = rf_apply_labels,
    [RF_FACT_WITHDRAWAL] = rf_apply_withdrawal,
    [RF_FACT_TEACH] = rf_apply_teach,
    [RF_FACT_LEASES] = rf_apply_leases,
    [RF_FACT_DISMISSAL] = rf_apply_dismissal,
    [RF_FACT_EVENT] = rf_apply_event,
    [RF_FACT_ANNOUNCED] = rf_apply_announced,
    [RF_FACT_FORECAST] = rf_apply_forecast,
    [RF_FACT_OUTCOME] = rf_apply_outcome,
    [RF_FACT_FORECAST_WITHDRAWAL] = rf_apply_forecast_withdrawal,
};

json_t *rf_default_settings(void) {
    json_t *settings =
        json_pack("{si s[sssss] ss si si si si ss sn}", "era", 1, "learners", "probit", "zeror",
                  "nb", "knn", "oner", "strategy", "informed", "seed", 1, "lease_seconds",
                  DEFAULT_LEASE_SECONDS, "audit_every", DEFAULT_AUDIT_EVERY, "window",
                  RF_DEFAULT_WINDOW, "discretize", "none", "repository");
    json_object_update_new(
        settings, json_pack("{ss si si}", "order", "risk", "opening_cost", 0, "period_days", 0));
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
    self->touched = g_array_new(false, false, sizeof(rf_lesson));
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
    rf_names_free(self->events);
    g_free(self);
}

static bool apply_fact(rf_ledger *self, rf_reader *in) {
    uint8_t kind;
    RF_READ(in, kind);
    return kind < RF_FACT_END && APPLIERS[kind] && APPLIERS[kind](self, in) && !in->failed;
}

rf_writer *rf_fact_begin(rf_ledger *self, rf_fact_kind kind) {
    if (!self->record) {
        self->record = g_string_new(NULL);
        RF_WRITE(self->record, self->now_ms);
        /* The defaults are stored, so that a project stays as it is if a later release changes
         * them. */
        if (self->record_count == 0)
            rf_record_settings(self, self->settings);
    }
    self->fact_start = self->record->len;
    g_string_append_c(self->record, (char)kind);
    return self->record;
}

void rf_fact_end(rf_ledger *self) {
    rf_reader in = {self->record->str + self->fact_start, self->record->len - self->fact_start,
                    false};
    bool applied = apply_fact(self, &in);
    g_assert(applied && in.left == 0);
}

GBytes *rf_ledger_take_record(rf_ledger *self) {
    if (!self->record)
        return NULL;
    self->record_count++;
    return g_string_free_to_bytes(g_steal_pointer(&self->record));
}

bool rf_ledger_recall(rf_ledger *self, const void *record, size_t length, GError **error) {
    rf_reader in = {record, length, false};
    RF_READ(&in, self->now_ms);
    self->record_count++;
    do {
        size_t offset = length - in.left;
        if (!apply_fact(self, &in))
            return rf_fail(error, RF_ERROR_DAMAGED,
                           "record %" G_GUINT64_FORMAT " makes no sense at byte %zu",
                           self->record_count, offset);
    } while (in.left > 0);
    return true;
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

void rf_ledger_gather_survey(const rf_ledger *self, const rf_lesson *survey, rf_frame *frame) {
    const GArray *versions = self->timeline->surveys->pdata[survey->subject];
    rf_sheet_gather(rf_ledger_table(self, survey->is_reference)->sheet,
                    (const uint32_t *)versions->data, versions->len, frame);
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
