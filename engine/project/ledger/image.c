#include "engine/project/ledger/image.h"

#include "engine/project/ledger/appliers.h"
#include "engine/project/ledger/table_image.h"

enum {
    NEGLIGIBLE_BYTES = 256 << 10,
    MODULE_BYTES = 80, /* in an image, besides its cells and origin; its id is guessed */
    EVENTS_KEPT = 10000,
    EVENT_BYTES_KEPT = 1 << 20,
    PUTS_REMEMBERED = 1 << 16, /* of each feed, to tell a resend from a restart */
};

static size_t row_bytes(const rf_modules *table) {
    return MODULE_BYTES + rf_sheet_row_bytes(table->sheet) +
           (table->origins->len ? sizeof(rf_origin) : 0);
}

double rf_ledger_wear(const rf_ledger *self) {
    size_t later = self->later_bytes + self->later_versions * row_bytes(self->local);
    if (later < NEGLIGIBLE_BYTES)
        return 0;
    size_t lasting = self->local->current * row_bytes(self->local) +
                     self->reference->current * row_bytes(self->reference) +
                     rf_replacements_bytes(self->replacements, self->now_ms);
    for (size_t number = 0; number < self->forecasts->len; number++)
        if (rf_forecast_at(self->forecasts, number))
            lasting += g_bytes_get_size(rf_forecast_at(self->forecasts, number)->bytes);
    return (double)(self->image_bytes + later) / (double)(MAX(lasting, self->image_bytes) + 1);
}

static void save_schema(const rf_ledger *self, rf_writer *out) {
    const rf_schema *schema = self->schema;
    g_autoptr(json_t) definition = rf_definition_of(schema);
    rf_write_document(out, definition);
    rf_write_document(out, self->settings);
    for (size_t c = 0; c < schema->column_count; c++)
        if (schema->columns[c].values)
            rf_write_names(out, schema->columns[c].values, NULL);
    rf_write_items(out, self->retirements);
}

static bool load_schema(rf_ledger *self, rf_reader *in) {
    if (!rf_apply_schema(self, in) || !rf_apply_settings(self, in))
        return false;
    rf_schema *schema = self->schema;
    for (size_t c = 0; c < schema->column_count; c++)
        if (schema->columns[c].values)
            rf_read_names(in, schema->columns[c].values);
    rf_read_items(in, self->retirements);
    for (size_t i = 0; i < self->retirements->len; i++) {
        rf_retirement retirement = g_array_index(self->retirements, rf_retirement, i);
        if (retirement.column >= schema->column_count)
            return false;
        schema->columns[retirement.column].retired = retirement.until == RF_NONE;
    }
    return true;
}

static void save_feeds(const rf_ledger *self, rf_writer *out) {
    rf_write_names(out, self->feed_names, NULL);
    for (size_t i = 0; i < self->feeds->len; i++) {
        const rf_feed *feed = &g_array_index(self->feeds, rf_feed, i);
        size_t kept = MIN(feed->digests->len, (size_t)PUTS_REMEMBERED);
        const uint64_t numbers[] = {feed->next_seq, feed->gaps,    feed->lost,
                                    feed->rows,     feed->time_ms, kept};
        RF_WRITE(out, numbers);
        for (size_t put = feed->digests->len - kept; put < feed->digests->len; put++)
            RF_WRITE(out, g_array_index(feed->digests, uint64_t, put));
    }
    rf_write_document(out, self->refusals);
    rf_replacements_save(self->replacements, self->now_ms, out);
}

static bool load_feeds(rf_ledger *self, rf_reader *in) {
    rf_read_names(in, self->feed_names);
    for (size_t i = 0; i < rf_names_count(self->feed_names); i++) {
        rf_feed feed = {.digests = g_array_new(false, false, sizeof(uint64_t))};
        RF_READ(in, feed.next_seq);
        RF_READ(in, feed.gaps);
        RF_READ(in, feed.lost);
        RF_READ(in, feed.rows);
        RF_READ(in, feed.time_ms);
        rf_read_items(in, feed.digests);
        feed.first_seq = feed.next_seq - feed.digests->len;
        g_array_append_val(self->feeds, feed);
    }
    if (!rf_apply_refusals(self, in))
        return false;
    rf_replacements_load(self->replacements, in);
    return true;
}

static void save_labels(const rf_ledger *self, const rf_keeping *keeping, rf_writer *out) {
    const uint32_t *kept = keeping->labels;
    size_t count = self->labels->len;
    rf_numbering_save(self->label_numbers, kept, count, out);
    rf_write_count(out, rf_count_kept(kept, count));
    for (uint32_t number = 0; number < count; number++) {
        rf_label label = *rf_label_at(self, number);
        label.version =
            keeping->tables[(label.flags & RF_LABEL_REFERENCE) != 0].versions[label.version];
        if (kept[number] != RF_NONE)
            RF_WRITE(out, label);
    }
    rf_write_count(out, rf_count_kept(kept, count));
    for (uint32_t number = 0; number < count; number++) {
        uint32_t earlier = rf_mapped(kept, rf_label_before(self, number));
        if (kept[number] != RF_NONE)
            RF_WRITE(out, earlier);
    }
    for (uint32_t number = 0; number < count && g_hash_table_size(self->notes) > 0; number++) {
        if (kept[number] == RF_NONE || !rf_label_note(self, number))
            continue;
        rf_write_count(g_string_append_c(out, true), kept[number]);
        rf_write_text(out, rf_text_of(rf_label_note(self, number)));
    }
    g_string_append_c(out, false);
    rf_write_count(out, g_tree_nnodes(self->waiting));
    for (GTreeNode *node = g_tree_node_first(self->waiting); node; node = g_tree_node_next(node))
        rf_waiting_label_write(out, g_tree_node_key(node));
}

static bool load_labels(rf_ledger *self, rf_reader *in) {
    rf_read_items(in, self->label_numbers);
    rf_read_items(in, self->labels);
    rf_read_items(in, self->earlier_labels);
    for (const char *has_note; (has_note = rf_read_view(in, 1)) && *has_note;)
        if (!rf_apply_note(self, in))
            return false;
    for (size_t left = rf_read_count(in, 1); left > 0; left--)
        rf_waiting_labels_read(self->waiting, in);
    return self->labels->len == self->earlier_labels->len;
}

static void save_events(const rf_ledger *self, rf_writer *out) {
    size_t count = rf_names_count(self->events);
    size_t first = count;
    for (size_t bytes = 0; first > 0 && count - first < EVENTS_KEPT && bytes < EVENT_BYTES_KEPT;)
        bytes += rf_names_text(self->events, --first).length;
    const uint64_t numbers[] = {self->dropped_events + first, self->announced_eras,
                                self->announced_switches, count - first};
    RF_WRITE(out, numbers);
    for (size_t i = first; i < count; i++)
        rf_write_text(out, rf_names_text(self->events, i));
}

GBytes *rf_ledger_image(const rf_ledger *self, int64_t now_ms) {
    g_assert(!self->record && self->touched->len == 0);
    g_autoptr(rf_keeping) keeping = rf_keeping_new(self);
    const rf_table_keeping *local = &keeping->tables[false];
    rf_writer *out = g_string_new(NULL);
    RF_WRITE(out, now_ms);
    g_string_append_c(out, RF_FACT_IMAGE);
    rf_write_count(out, self->record_count);
    rf_write_count(out, self->has_local_label);
    save_schema(self, out);
    save_feeds(self, out);
    save_labels(self, keeping, out);
    save_events(self, out);
    rf_write_names(out, self->paths, keeping->paths);
    rf_write_names(out, self->reasons, keeping->reasons);
    rf_write_names(out, self->reference_classes, NULL);
    rf_labelers_save(self->labelers, local->modules, local->versions, keeping->labels, out);
    rf_timeline_save(self->timeline,
                     (const uint32_t *[]){local->versions, keeping->tables[true].versions}, out);
    rf_forecasts_save(self->forecasts, out);
    rf_table_save(self->local, keeping, out);
    rf_table_save(self->reference, keeping, out);
    return g_string_free_to_bytes(out);
}

static bool load(rf_ledger *self, rf_reader *in) {
    self->image_bytes = in->left;
    self->record_count = rf_read_number(in);
    self->has_local_label = rf_read_number(in);
    if (!load_schema(self, in) || !load_feeds(self, in) || !load_labels(self, in))
        return false;
    self->dropped_events = rf_read_number(in);
    self->announced_eras = rf_read_number(in);
    self->announced_switches = rf_read_number(in);
    rf_read_names(in, self->events);
    rf_read_names(in, self->paths);
    rf_read_names(in, self->reasons);
    rf_read_names(in, self->reference_classes);
    rf_labelers_load(self->labelers, in);
    rf_timeline_load(self->timeline, in);
    rf_forecasts_load(self->forecasts, in);
    rf_table_load(self->local, in);
    rf_table_load(self->reference, in);
    return !in->failed;
}

bool rf_apply_image(rf_ledger *self, rf_reader *in) {
    rf_ledger *other = rf_ledger_new();
    other->now_ms = self->now_ms;
    bool loaded = load(other, in);
    if (loaded) {
        rf_ledger old = *self;
        *self = *other;
        *other = old;
    }
    /* A ledger that was up to date keeps its schema, which is the same, as the models share it. */
    if (loaded && other->record_count == self->record_count) {
        rf_schema *equal = self->schema;
        self->schema = other->schema;
        other->schema = equal;
    }
    rf_ledger_free(other);
    return loaded;
}
