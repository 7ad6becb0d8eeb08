#include "engine/project/operations/put_batch.h"

#include "engine/project/operations/following.h"
#include "engine/project/operations/put_labels.h"
#include "engine/project/operations/put_roles.h"
#include "engine/project/operations/put_rows.h"
#include "engine/project/operations/sample.h"

static bool check_cells(rf_put *self, GError **error) {
    const rf_schema *schema = self->ledger->schema;
    const rf_batch *batch = &self->batch;
    if (schema->column_count == 0)
        return rf_fail(error, RF_ERROR_INVALID,
                       self->terms.only_labels
                           ? "the project has no measures, and so no modules to label"
                           : "there are no columns yet: send `define` first");
    if (self->terms.time_ms > (int64_t)RF_LATEST_MS)
        return rf_fail(error, RF_ERROR_INVALID,
                       "time: it is in milliseconds since 1970, and at most %g", RF_LATEST_MS);
    if (batch->column_count == 0 && !batch->ids && batch->rows > 0)
        return rf_fail(error, RF_ERROR_INVALID, "rows need columns, or ids");
    if (self->table->versions->len + batch->rows > RF_MAX_VERSIONS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d versions of modules",
                       RF_MAX_VERSIONS);
    return rf_intake_check_values(self->intake, schema, error) &&
           rf_intake_check_range(self->intake, RF_LINES, 0, UINT32_MAX, error) &&
           rf_intake_check_range(self->intake, RF_END_LINES, 0, UINT32_MAX, error) &&
           rf_intake_check_range(self->intake, RF_FIXED_AT, 0, RF_LATEST_MS, error);
}

/* Ids for rows that came without: the feed's name and a number, which no module has yet. */
static rf_names *invent_ids(const rf_put *self, rf_text *ids) {
    rf_names *invented = rf_names_new();
    g_autoptr(GString) id = g_string_new(rf_names_get(self->ledger->feed_names, self->terms.feed));
    size_t stem = g_string_append_c(id, ':')->len;
    size_t number = rf_number_of(self->table->module_numbers, self->table->modules->len);
    while (rf_names_count(invented) < self->batch.rows) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", ++number);
        g_string_append(g_string_truncate(id, stem), digits);
        if (rf_names_find(self->table->ids, (rf_text){id->str, id->len}) == RF_NONE)
            rf_names_append(invented, (rf_text){id->str, id->len});
    }
    for (size_t r = 0; r < self->batch.rows; r++)
        ids[r] = rf_names_text(invented, r);
    return invented;
}

/* An extractor may go on sending a retired column. If it sends nothing else, it adds no module. */
static void drop_retired_columns(rf_put *self, const rf_batch *batch) {
    const rf_schema *schema = self->ledger->schema;
    rf_series *live = g_new(rf_series, batch->column_count + 1);
    self->batch.columns = live;
    self->batch.column_count = 0;
    for (size_t c = 0; c < batch->column_count; c++) {
        const char *name = batch->columns[c].name;
        uint32_t column = self->ledger->retirements->len
                              ? rf_names_find(schema->column_names, rf_text_of(name))
                              : RF_NONE;
        if (column != RF_NONE && schema->columns[column].retired)
            json_object_set_new(self->counts->ignored, name, json_null());
        else
            live[self->batch.column_count++] = batch->columns[c];
    }
    self->terms.only_labels |= batch->column_count > 0 && self->batch.column_count == 0;
}

rf_put *rf_put_new(rf_ledger *ledger, const rf_batch *batch, rf_put_terms terms,
                   rf_put_counts *counts, GError **error) {
    g_autoptr(rf_put) self = g_new(rf_put, 1);
    *self = (rf_put){ledger, terms, *batch, .counts = counts,
                     .table = rf_ledger_table(ledger, terms.role == RF_ROLE_REFERENCE)};
    drop_retired_columns(self, batch);
    self->intake = rf_intake_new(ledger->schema, &self->batch, error);
    bool is_sound = self->intake && check_cells(self, error) &&
                    rf_intake_check_ids(self->intake, error) && rf_put_check_roles(self, error) &&
                    rf_put_check_labels(self, error);
    return is_sound ? g_steal_pointer(&self) : NULL;
}

void rf_put_free(rf_put *self) {
    if (!self)
        return;
    rf_intake_free(self->intake);
    g_free((rf_series *)self->batch.columns);
    g_free(self);
}

static void apply_rows(rf_put *self, bool more_follow) {
    size_t rows = self->batch.rows;
    g_autofree rf_text *own_ids = self->batch.ids ? NULL : g_new(rf_text, rows + 1);
    rf_names *invented = own_ids ? invent_ids(self, own_ids) : NULL;
    g_autofree uint32_t *modules = g_new(uint32_t, rows + 1);
    g_autofree uint8_t *effects = g_new(uint8_t, rows);
    g_autofree bool *is_first = g_new(bool, rows);
    rf_intake_cells(self->intake, self->ledger, true);
    self->is_first = is_first;
    self->changes = (rf_row_changes){.role = self->terms.role,
                                     .extractors = self->intake->extractors,
                                     .rows = rows,
                                     .ids = own_ids ? own_ids : self->batch.ids,
                                     .modules = modules,
                                     .effects = effects,
                                     .column_count = self->batch.column_count,
                                     .columns = self->intake->columns,
                                     .values = self->intake->values};
    size_t before = self->counts->added + self->counts->changed;
    rf_put_rows(self);
    rf_put_roles(self);
    if (!self->table->is_reference && self->counts->added + self->counts->changed > before)
        rf_record_date(self->ledger, self->terms.time_ms);
    if (!self->table->is_reference && (!more_follow || self->classes))
        rf_follow_arrivals(self->ledger, modules, rows, self->counts);
    rf_put_labels(self);
    rf_names_free(invented);
}

void rf_put_apply(rf_put *self, bool more_follow) {
    if (!self->terms.only_labels)
        apply_rows(self, more_follow);
    else if (self->batch.ids)
        rf_put_labels_alone(self);
    if (!more_follow || self->batch.details[RF_LABELS].values)
        rf_sample_and_teach(self->ledger, false);
}

rf_put_counts rf_put_counts_start(void) {
    return (rf_put_counts){.superseded = g_array_new(false, false, sizeof(uint32_t)),
                           .ignored = json_object()};
}

void rf_put_counts_clear(rf_put_counts *self) {
    g_array_unref(self->superseded);
    json_decref(self->ignored);
}

json_t *rf_put_counts_document(const rf_put_counts *self, const rf_ledger *ledger) {
    size_t outdated = 0;
    for (size_t i = 0; i < self->superseded->len; i++)
        outdated +=
            rf_current_version(ledger->local, g_array_index(self->superseded, uint32_t, i))->class
            == RF_NO_CLASS;
    const struct {
        const char *name;
        size_t value;
    } fields[] = {
        {"accepted", self->accepted}, {"added", self->added},         {"changed", self->changed},
        {"labelled", self->labelled}, {"overruled", self->overruled}, {"outdated", outdated},
        {"carried", self->carried},   {"unmatched", self->unmatched}, {"waiting", self->waiting},
    };
    json_t *document = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set_new_nocheck(document, fields[i].name,
                                    json_integer((json_int_t)fields[i].value));
    json_t *ignored = json_array();
    for (void *entry = json_object_iter(self->ignored); entry;
         entry = json_object_iter_next(self->ignored, entry))
        json_array_append_new(ignored, json_string(json_object_iter_key(entry)));
    json_object_set_new(document, "ignored", ignored);
    return document;
}
