/* Facts of the project as a whole: schema, settings, words, feeds, events and replacements. */
#include "engine/project/ledger/appliers.h"

void rf_record_schema(rf_ledger *self, const json_t *definition) {
    rf_write_document(rf_fact_begin(self, RF_FACT_SCHEMA), definition);
    rf_fact_end(self, rf_apply_schema);
}

bool rf_apply_schema(rf_ledger *self, rf_reader *in) {
    g_autoptr(json_t) definition = rf_read_document(in);
    g_autoptr(rf_schema) schema = rf_schema_new();
    if (!definition || !rf_schema_define(schema, definition, NULL) ||
        schema->column_count < self->schema->column_count)
        return false;
    if (!schema->goal)
        rf_give_default_classes(schema);
    /* Models may still hold the old schema, so it is replaced rather than changed. */
    for (size_t c = 0; c < self->schema->column_count; c++) {
        rf_names *empty = schema->columns[c].values;
        schema->columns[c].values = self->schema->columns[c].values;
        self->schema->columns[c].values = empty;
        schema->columns[c].retired = self->schema->columns[c].retired;
    }
    rf_schema_free(self->schema);
    self->schema = g_steal_pointer(&schema);
    rf_modules_widen(self->local, self->schema->column_count);
    rf_modules_widen(self->reference, self->schema->column_count);
    rf_timeline_restart(self->timeline);
    /* A reference row's class may have become one of the goal's. */
    for (uint32_t version = 0; version < self->reference->versions->len; version++)
        rf_touch(self, self->reference, version);
    return true;
}

void rf_record_settings(rf_ledger *self, const json_t *settings) {
    rf_write_document(rf_fact_begin(self, RF_FACT_SETTINGS), settings);
    rf_fact_end(self, rf_apply_settings);
}

bool rf_apply_settings(rf_ledger *self, rf_reader *in) {
    static const char *const OF_LEARNERS[] = {"period_days", "learners",   "seed",
                                              "window",      "discretize", "prior"};
    g_autoptr(json_t) settings = rf_read_document(in);
    if (rf_integer_at(settings, "era") < 1)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(OF_LEARNERS); i++)
        if (json_object_get(settings, OF_LEARNERS[i]) &&
            !json_equal(json_object_get(settings, OF_LEARNERS[i]),
                        json_object_get(self->settings, OF_LEARNERS[i])))
            rf_timeline_restart(self->timeline);
    json_object_update(self->settings, settings);
    self->timeline->era_rows = rf_integer_at(settings, "era");
    rf_timeline_close_era(self->timeline, self->timeline->era_rows);
    return true;
}

rf_names *rf_ledger_words(const rf_ledger *self, uint32_t list) {
    rf_names *lists[] = {
        [RF_LIST_FEEDS] = self->feed_names,
        [RF_LIST_LABELERS] = self->labelers->names,
        [RF_LIST_PATHS] = self->paths,
        [RF_LIST_REFERENCE_CLASSES] = self->reference_classes,
    };
    if (list < RF_LIST_COLUMNS)
        return lists[list];
    if (list == RF_LIST_REASONS)
        return self->reasons;
    uint32_t column = list - RF_LIST_COLUMNS;
    return column < self->schema->column_count ? self->schema->columns[column].values : NULL;
}

uint32_t rf_record_word(rf_ledger *self, uint32_t list, rf_text word) {
    const rf_names *words = rf_ledger_words(self, list);
    uint32_t number = rf_names_find(words, word);
    if (number != RF_NONE)
        return number;
    rf_writer *out = rf_fact_begin(self, RF_FACT_WORD);
    RF_WRITE(out, list);
    rf_write_text(out, word);
    rf_fact_end(self, rf_apply_word);
    return rf_names_count(words) - 1;
}

bool rf_apply_word(rf_ledger *self, rf_reader *in) {
    uint32_t list;
    RF_READ(in, list);
    rf_names *words = rf_ledger_words(self, list);
    if (!words)
        return false;
    rf_names_append(words, rf_read_text(in));
    if (list == RF_LIST_FEEDS) {
        rf_feed feed = {1, 1, .digests = g_array_new(false, false, sizeof(uint64_t))};
        g_array_append_val(self->feeds, feed);
    }
    return true;
}

void rf_record_message(rf_ledger *self, uint32_t feed, uint64_t seq, uint64_t digest,
                       uint64_t rows) {
    RF_RECORD_NUMBERS(self, RF_FACT_MESSAGE, rf_apply_message, feed, seq, digest, rows);
}

bool rf_apply_message(rf_ledger *self, rf_reader *in) {
    uint64_t number = rf_read_number(in);
    uint64_t seq = rf_read_number(in);
    uint64_t digest = rf_read_number(in);
    if (number >= self->feeds->len)
        return false;
    rf_feed *feed = &g_array_index(self->feeds, rf_feed, number);
    if (seq != feed->next_seq) {
        /* A sender that went back has restarted, and its count began at 1. */
        uint64_t lost = seq - (seq > feed->next_seq ? feed->next_seq : 1);
        feed->gaps += lost > 0;
        feed->lost = MIN(feed->lost + lost, (uint64_t)INT64_MAX);
        feed->first_seq = seq;
        g_array_set_size(feed->digests, 0);
    }
    g_array_append_val(feed->digests, digest);
    feed->next_seq = seq + 1;
    feed->rows += rf_read_number(in);
    feed->time_ms = self->now_ms;
    return true;
}

void rf_record_refusals(rf_ledger *self, const json_t *entries) {
    rf_write_document(rf_fact_begin(self, RF_FACT_REFUSALS), entries);
    rf_fact_end(self, rf_apply_refusals);
}

bool rf_apply_refusals(rf_ledger *self, rf_reader *in) {
    return json_object_update_new(self->refusals, rf_read_document(in)) == 0;
}

void rf_record_event(rf_ledger *self, const json_t *event) {
    rf_write_document(rf_fact_begin(self, RF_FACT_EVENT), event);
    rf_fact_end(self, rf_apply_event);
}

bool rf_apply_event(rf_ledger *self, rf_reader *in) {
    rf_names_append(self->events, rf_read_text(in));
    return true;
}

void rf_record_announced(rf_ledger *self, uint64_t switches) {
    RF_RECORD_NUMBERS(self, RF_FACT_ANNOUNCED, rf_apply_announced, switches);
}

bool rf_apply_announced(rf_ledger *self, rf_reader *in) {
    self->announced_switches = rf_read_number(in);
    self->announced_eras = self->timeline->eras;
    self->timeline->unannounced = RF_NONE;
    return true;
}

void rf_record_held_put(rf_ledger *self, rf_text replacement, GBytes *put) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_HELD_PUT);
    rf_write_text(out, replacement);
    rf_write_bytes(out, put);
    rf_fact_end(self, rf_apply_held_put);
}

bool rf_apply_held_put(rf_ledger *self, rf_reader *in) {
    rf_replacement *replacement = rf_replacements_enter(self->replacements, rf_read_text(in));
    g_ptr_array_add(replacement->puts, rf_read_bytes(in));
    replacement->time_ms = self->now_ms;
    return true;
}

void rf_record_replacement_end(rf_ledger *self, rf_text replacement, const json_t *reply) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_REPLACEMENT_END);
    rf_write_text(out, replacement);
    rf_write_document(out, reply);
    rf_fact_end(self, rf_apply_replacement_end);
}

bool rf_apply_replacement_end(rf_ledger *self, rf_reader *in) {
    rf_replacement *replacement = rf_replacements_enter(self->replacements, rf_read_text(in));
    g_ptr_array_set_size(replacement->puts, 0);
    json_decref(replacement->reply);
    replacement->reply = rf_read_document(in);
    replacement->time_ms = self->now_ms;
    return true;
}
