/* The operation `replace`: applies the held puts and removes what they leave out, in one record. */
#include "engine/project/operations/following.h"
#include "engine/project/operations/held_put.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/put_batch.h"
#include "engine/project/operations/sample.h"

typedef struct {
    rf_turn *turn;
    const rf_replacement *replacement;
    rf_role role;
    uint32_t extractors; /* whose modules are replaced */
    rf_modules *table;
    bool *is_present;      /* for each module */
    GHashTable *new_words; /* for each of the ledger's lists, the rf_names that it will gain */
    rf_put_counts counts;
} replacing;

static void replacing_clear(replacing *self) {
    g_free(self->is_present);
    g_clear_pointer(&self->new_words, g_hash_table_unref);
    rf_put_counts_clear(&self->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replacing, replacing_clear)

/* Each put has been held to a list's limit by itself. This holds all of them to it together. */
static bool check_room(replacing *self, rf_put *put, const rf_series *series, uint32_t list,
                       size_t most, GError **error) {
    rf_series words = rf_intake_words(put->intake, series);
    const rf_names *known = rf_ledger_words(put->ledger, list);
    rf_names *added = g_hash_table_lookup(self->new_words, GUINT_TO_POINTER(list));
    if (!added)
        g_hash_table_insert(self->new_words, GUINT_TO_POINTER(list), added = rf_names_new());
    for (size_t r = 0; words.values && r < put->batch.rows; r++)
        if (!isnan(words.values[r]) && rf_names_find(known, rf_word_at(&words, r)) == RF_NONE)
            rf_names_intern(added, rf_word_at(&words, r));
    return rf_names_count(known) + rf_names_count(added) <= most ||
           rf_fail(error, RF_ERROR_LIMIT, "%s: more than the limit of %zu distinct values",
                   series->name, most);
}

static bool check_limits(replacing *self, rf_put *put, GError **error) {
    const rf_batch *batch = &put->batch;
    if (put->table->versions->len + self->counts.accepted > RF_MAX_VERSIONS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d versions of modules",
                       RF_MAX_VERSIONS);
    for (size_t c = 0; c < batch->column_count; c++) {
        uint32_t list = RF_LIST_COLUMNS + put->intake->columns[c];
        if (rf_ledger_words(put->ledger, list) &&
            !check_room(self, put, &batch->columns[c], list, RF_MAX_DISTINCT_VALUES, error))
            return false;
    }
    return check_room(self, put, &batch->details[RF_LABELERS], RF_LIST_LABELERS, RF_MAX_LABELERS,
                      error) &&
           (!put->table->is_reference ||
            check_room(self, put, &batch->details[RF_LABELS], RF_LIST_REFERENCE_CLASSES,
                       RF_MAX_CLASSES, error));
}

/* A put is checked again, as the schema may have changed since it came. */
static bool check_put(replacing *self, GBytes *bytes, GError **error) {
    g_autoptr(rf_held_put) held = rf_held_put_new(bytes);
    g_autoptr(rf_put) put =
        rf_put_new(self->turn->ledger, &held->batch, held->terms, &self->counts, error);
    self->counts.accepted += held->batch.rows;
    if (!put || !check_limits(self, put, error))
        return false;
    if (put->table != self->table)
        return true;
    self->extractors |= put->intake->extractors;
    size_t named = put->batch.ids ? put->batch.rows : 0;
    g_autofree uint32_t *modules = g_new(uint32_t, named + 1);
    rf_names_find_all(self->table->ids, put->batch.ids, named, modules);
    for (size_t r = 0; r < named; r++)
        if (modules[r] != RF_NONE)
            self->is_present[modules[r]] = true;
    return true;
}

static bool check_puts(replacing *self, GError **error) {
    const rf_ledger *ledger = self->turn->ledger;
    if (!rf_turn_role(self->turn, &self->role, error))
        return false;
    self->table = rf_ledger_table(ledger, self->role == RF_ROLE_REFERENCE);
    self->is_present = g_new0(bool, self->table->modules->len + 1);
    self->new_words = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rf_names_free);
    for (size_t i = 0; i < self->replacement->puts->len; i++)
        if (!check_put(self, self->replacement->puts->pdata[i], error))
            return false;
    size_t sent = rf_turn_count(self->turn, "rows", self->counts.accepted);
    if (sent != self->counts.accepted)
        return rf_fail(error, RF_ERROR_CONFLICT, "rows: the replacement holds %zu, not %zu",
                       self->counts.accepted, sent);
    return rf_turn_extractor(self->turn, &self->extractors, error);
}

static bool is_replaced(const replacing *self, uint32_t number) {
    const rf_module *module = rf_module_at(self->table, number);
    return !module->removed && module->reporters & self->extractors &&
           module->is_test == (self->role == RF_ROLE_TEST);
}

/* An input that was cut short, or is the wrong file, must not empty the project. */
static bool check_share(const replacing *self, GError **error) {
    size_t replaced = 0;
    size_t absent = 0;
    for (uint32_t module = 0; module < self->table->modules->len; module++) {
        replaced += is_replaced(self, module);
        absent += is_replaced(self, module) && !self->is_present[module];
    }
    if (absent * 2 <= replaced || rf_turn_flag(self->turn, "force"))
        return true;
    rf_turn_reply(self->turn, "{si si}", "absent", (int)absent, "of", (int)replaced);
    return rf_fail(error, RF_ERROR_CONFLICT,
                   "this would remove %zu of %zu modules, which is over half, so nothing was "
                   "changed; `force` allows it",
                   absent, replaced);
}

static json_t *apply(replacing *self) {
    rf_ledger *ledger = self->turn->ledger;
    int removed = 0;
    for (uint32_t module = 0; module < self->table->modules->len; module++) {
        if (is_replaced(self, module) && !self->is_present[module]) {
            rf_record_removal(ledger, self->table->is_reference, module);
            removed++;
        }
    }
    for (size_t i = 0; i < self->replacement->puts->len; i++) {
        g_autoptr(rf_held_put) held = rf_held_put_new(self->replacement->puts->pdata[i]);
        g_autoptr(rf_put) put = rf_put_new(ledger, &held->batch, held->terms, &self->counts, NULL);
        g_assert(put);
        rf_put_apply(put, true);
    }
    rf_follow_arrivals(ledger, NULL, 0, &self->counts);
    rf_sample_and_teach(ledger, true);
    json_t *reply = rf_put_counts_document(&self->counts, ledger);
    json_object_set_new(reply, "removed", json_integer(removed));
    return reply;
}

bool rf_handle_replace(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    const char *name = rf_turn_text(turn, "replacement", "");
    g_auto(replacing) self = {turn, g_tree_lookup(ledger->replacements, name),
                              .counts = rf_put_counts_start()};
    bool is_open = self.replacement && rf_replacement_is_open(self.replacement, ledger->now_ms);
    if (rf_turn_flag(turn, "discard")) {
        if (is_open)
            rf_record_replacement_end(ledger, rf_text_of(name), NULL);
        return true;
    }
    if (!is_open && !(self.replacement && self.replacement->reply))
        return rf_fail(error, RF_ERROR_UNKNOWN,
                       "no put is held for the replacement \"%s\": none came, or it was discarded "
                       "or waited for over an hour",
                       name);
    if (is_open) {
        if (!check_puts(&self, error) || !check_share(&self, error))
            return false;
        g_autoptr(json_t) reply = apply(&self);
        rf_record_replacement_end(ledger, rf_text_of(name), reply);
    }
    json_object_update_new(turn->reply, json_deep_copy(self.replacement->reply));
    rf_turn_reply(turn, "{sb}", "duplicate", !is_open);
    return true;
}
