/* The operations `put`, `remove` and `flush`. */
#include "engine/project/operations/put.h"

#include "engine/project/operations/operations.h"
#include "engine/project/operations/sequence.h"

static bool check_cells(rf_put *self, GError **error) {
    const rf_schema *schema = self->ledger->schema;
    const rf_batch *batch = self->batch;
    if (schema->column_count == 0)
        return rf_fail(error, RF_ERROR_INVALID, "there are no columns yet: send `define` first");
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
    g_autoptr(GString) id = g_string_new(rf_names_get(self->ledger->feed_names, self->feed));
    size_t stem = g_string_append_c(id, ':')->len;
    size_t number = self->table->modules->len;
    while (rf_names_count(invented) < self->batch->rows) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", ++number);
        g_string_append(g_string_truncate(id, stem), digits);
        if (rf_names_find(self->table->ids, (rf_text){id->str, id->len}) == RF_NONE)
            rf_names_append(invented, (rf_text){id->str, id->len});
    }
    for (size_t r = 0; r < self->batch->rows; r++)
        ids[r] = rf_names_text(invented, r);
    return invented;
}

static void apply(rf_put *self) {
    size_t rows = self->batch->rows;
    g_autofree rf_text *own_ids = self->batch->ids ? NULL : g_new(rf_text, rows + 1);
    rf_names *invented = own_ids ? invent_ids(self, own_ids) : NULL;
    g_autofree uint32_t *modules = g_new(uint32_t, rows);
    g_autofree uint8_t *effects = g_new(uint8_t, rows);
    g_autofree bool *is_first = g_new(bool, rows);
    rf_intake_cells(self->intake, self->ledger, true);
    self->is_first = is_first;
    self->changes = (rf_row_changes){.role = self->changes.role,
                                     .extractors = self->intake->extractors,
                                     .rows = rows,
                                     .ids = own_ids ? own_ids : self->batch->ids,
                                     .modules = modules,
                                     .effects = effects,
                                     .column_count = self->batch->column_count,
                                     .columns = self->intake->columns,
                                     .values = self->intake->values};
    rf_put_rows(self);
    rf_put_roles(self);
    rf_survey_if_due(self->ledger);
    rf_put_labels(self);
    rf_record_teach(self->ledger, false);
    rf_names_free(invented);
}

bool rf_handle_put(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    rf_put put = {.ledger = ledger, .batch = &turn->request->batch};
    if (!rf_turn_role(turn, &put.changes.role, error))
        return false;
    uint64_t digest = rf_put_digest(put.batch, put.changes.role);
    bool is_duplicate;
    if (!rf_check_sequence(turn, digest, &is_duplicate, error))
        return false;
    if (!is_duplicate) {
        g_autoptr(rf_intake) intake = rf_intake_new(ledger->schema, put.batch, error);
        put.intake = intake;
        put.table = rf_ledger_table(ledger, put.changes.role == RF_ROLE_REFERENCE);
        if (!intake || !check_cells(&put, error) || !rf_intake_check_ids(intake, error) ||
            !rf_put_check_roles(&put, error) || !rf_put_check_labels(&put, error))
            return false;
        put.feed =
            rf_record_word(ledger, RF_LIST_FEEDS, rf_text_of(rf_turn_text(turn, "feed", "")));
        rf_record_message(ledger, put.feed, rf_turn_count(turn, "seq", 0), digest, put.batch->rows);
        apply(&put);
    }
    rf_turn_reply(turn, "{si si si si si sb}", "accepted", (int)put.batch->rows, "added",
                  (int)put.added, "changed", (int)put.changed, "labelled", (int)put.labelled,
                  "overruled", (int)put.overruled, "duplicate", is_duplicate);
    return true;
}

bool rf_handle_remove(rf_turn *turn, GError **error) {
    rf_role role;
    if (!rf_turn_role(turn, &role, error))
        return false;
    const rf_modules *table = rf_ledger_table(turn->ledger, role == RF_ROLE_REFERENCE);
    g_autofree uint32_t *modules = rf_turn_modules(turn, table, error);
    if (!modules)
        return false;
    size_t before = table->current;
    for (size_t r = 0; r < turn->request->batch.rows; r++)
        if (!rf_module_at(table, modules[r])->removed)
            rf_record_removal(turn->ledger, table->is_reference, modules[r]);
    rf_survey_if_due(turn->ledger);
    rf_record_teach(turn->ledger, false);
    rf_turn_reply(turn, "{si}", "removed", (int)(before - table->current));
    return true;
}

bool rf_handle_flush(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    rf_ledger *ledger = turn->ledger;
    size_t incomplete = ledger->local->incomplete;
    /* A removed module is not counted, but may hold a label that waits. */
    uint32_t version = 0;
    while (version < ledger->local->versions->len &&
           rf_version_at(ledger->local, version)->complete)
        version++;
    if (version < ledger->local->versions->len)
        rf_record_completion(ledger);
    rf_survey_if_due(ledger);
    rf_record_teach(ledger, true);
    rf_turn_reply(turn, "{si si}", "completed", (int)incomplete, "eras",
                  (int)ledger->timeline->eras);
    return true;
}
