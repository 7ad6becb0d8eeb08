/* Facts that the models learn from: labels, their withdrawal, surveys and eras. */
#include "engine/project/ledger/appliers.h"

void rf_touch(rf_ledger *self, const rf_modules *table, uint32_t version) {
    rf_lesson lesson = {.subject = version, .is_reference = table->is_reference};
    g_array_append_val(self->touched, lesson);
}

static rf_modules *table_of(const rf_ledger *self, const rf_label *label) {
    return rf_ledger_table(self, label->flags & RF_LABEL_REFERENCE);
}

/* Brings a version into line with its labels, given the one that held before they changed. */
static void reconsider(rf_ledger *self, rf_modules *table, uint32_t number, uint32_t held) {
    rf_version *version = rf_version_at(table, number);
    uint32_t holding = rf_holding_label(self, version);
    const rf_label *label = holding == RF_NONE ? NULL : rf_label_at(self, holding);
    if (label && held != RF_NONE && label->class == version->class &&
        label->weight == rf_label_at(self, held)->weight)
        return;
    rf_module_leave(table, version->module);
    version->class = label ? label->class : RF_NO_CLASS;
    rf_module_enter(table, version->module);
    /* How the row came to be labelled decides this, and a correction does not change it. */
    if (label && held == RF_NONE && label->flags & RF_LABEL_FAIR)
        version->fair = true;
    rf_timeline_revise(self->timeline, version->lesson);
    rf_touch(self, table, number);
}

static bool label_fits(const rf_ledger *self, const rf_label *label) {
    const rf_modules *table = table_of(self, label);
    const rf_names *authors =
        label->flags & RF_LABEL_FED ? self->feed_names : self->labelers->names;
    const rf_names *classes = table->is_reference ? self->reference_classes : self->schema->classes;
    return label->version < table->versions->len && label->author < rf_names_count(authors) &&
           label->class < MIN(rf_names_count(classes), (size_t)RF_MAX_CLASSES);
}

static void note_answer(rf_ledger *self, uint32_t number) {
    const rf_label *label = rf_label_at(self, number);
    const rf_version *version = rf_version_at(self->local, label->version);
    uint32_t own = rf_label_by(self, version, label->author);
    if (own != RF_NONE)
        rf_label_at(self, own)->flags |= RF_LABEL_REPLACED;
    rf_labeler_end_lease(self->labelers, label->author, version->module);
    rf_labeler_did(self->labelers, label->author, (rf_deed){version->module, number});
}

void rf_record_labels(rf_ledger *self, const rf_label *labels, size_t count) {
    if (count == 0)
        return;
    rf_writer *out = rf_fact_begin(self, RF_FACT_LABELS);
    rf_write_count(out, count);
    RF_WRITE_ARRAY(out, labels, count);
    rf_fact_end(self);
}

bool rf_apply_labels(rf_ledger *self, rf_reader *in) {
    size_t count = rf_read_count(in, sizeof(rf_label));
    uint32_t first = self->labels->len;
    g_array_append_vals(self->labels, rf_read_view(in, count * sizeof(rf_label)), count);
    g_array_set_size(self->earlier_labels, self->labels->len);
    for (uint32_t number = first; number < self->labels->len; number++) {
        const rf_label *label = rf_label_at(self, number);
        if (!label_fits(self, label))
            return false;
        rf_modules *table = table_of(self, label);
        rf_version *version = rf_version_at(table, label->version);
        uint32_t held = rf_holding_label(self, version);
        if (!(label->flags & (RF_LABEL_FED | RF_LABEL_REFERENCE)))
            note_answer(self, number);
        g_array_index(self->earlier_labels, uint32_t, number) = version->label;
        version->label = number;
        self->has_local_label |= !table->is_reference;
        reconsider(self, table, label->version, held);
    }
    return true;
}

void rf_record_note(rf_ledger *self, uint32_t label, rf_text note) {
    const char *known = rf_label_note(self, label);
    rf_text held = rf_text_of(known ? known : "");
    if (held.length == note.length && memcmp(held.bytes, note.bytes, note.length) == 0)
        return;
    rf_writer *out = rf_fact_begin(self, RF_FACT_NOTE);
    rf_write_count(out, label);
    rf_write_text(out, note);
    rf_fact_end(self);
}

bool rf_apply_note(rf_ledger *self, rf_reader *in) {
    uint64_t label = rf_read_number(in);
    rf_text note = rf_read_text(in);
    if (note.length > 0)
        g_hash_table_insert(self->notes, GUINT_TO_POINTER(label),
                            g_strndup(note.bytes, note.length));
    else
        g_hash_table_remove(self->notes, GUINT_TO_POINTER(label));
    return label < self->labels->len;
}

void rf_record_withdrawal(rf_ledger *self, uint32_t label) {
    RF_RECORD_NUMBERS(self, RF_FACT_WITHDRAWAL, label);
}

bool rf_apply_withdrawal(rf_ledger *self, rf_reader *in) {
    uint64_t number = rf_read_number(in);
    if (number >= self->labels->len)
        return false;
    rf_label *label = rf_label_at(self, number);
    rf_modules *table = table_of(self, label);
    uint32_t held = rf_holding_label(self, rf_version_at(table, label->version));
    label->flags |= RF_LABEL_WITHDRAWN;
    reconsider(self, table, label->version, held);
    return true;
}

void rf_record_survey(rf_ledger *self, bool is_reference, const uint32_t *versions, size_t count) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_SURVEY);
    rf_write_count(out, is_reference);
    rf_write_count(out, count);
    RF_WRITE_ARRAY(out, versions, count);
    rf_fact_end(self);
}

bool rf_apply_survey(rf_ledger *self, rf_reader *in) {
    rf_modules *table = rf_ledger_table(self, rf_read_number(in));
    size_t count = rf_read_count(in, sizeof(uint32_t));
    GArray *versions = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(versions, rf_read_view(in, count * sizeof(uint32_t)), count);
    uint32_t position = rf_timeline_add_survey(self->timeline, versions, table->is_reference);
    for (size_t i = 0; i < count; i++) {
        uint32_t number = g_array_index(versions, uint32_t, i);
        if (number >= table->versions->len)
            return false;
        rf_version *version = rf_version_at(table, number);
        version->first_use = MIN(version->first_use, position);
    }
    table->surveyed = table->current - table->incomplete;
    table->changed = 0;
    return true;
}

void rf_record_teach(rf_ledger *self, bool closes_era) {
    if (self->touched->len > 0 || (closes_era && self->timeline->open_rows > 0))
        RF_RECORD_NUMBERS(self, RF_FACT_TEACH, closes_era);
}

bool rf_apply_teach(rf_ledger *self, rf_reader *in) {
    for (size_t i = 0; i < self->touched->len; i++) {
        rf_lesson touched = g_array_index(self->touched, rf_lesson, i);
        rf_modules *table = rf_ledger_table(self, touched.is_reference);
        rf_version *version = rf_version_at(table, touched.subject);
        bool teaches = version->complete && !version->retired &&
                       rf_goal_class(self, table, version) != RF_NO_CLASS;
        if (teaches && version->lesson == RF_NONE) {
            version->lesson =
                rf_timeline_add_example(self->timeline, touched.subject, touched.is_reference);
            version->first_use = MIN(version->first_use, version->lesson);
        } else if (!teaches && version->lesson != RF_NONE) {
            rf_timeline_withdraw(self->timeline, version->lesson);
            version->lesson = RF_NONE;
        }
    }
    g_array_set_size(self->touched, 0);
    if (rf_read_number(in))
        rf_timeline_close_era(self->timeline, 1);
    return true;
}
