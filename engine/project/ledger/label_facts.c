/* Facts of labels: their giving, notes, withdrawal, and following their content. */
#include "engine/project/ledger/appliers.h"
#include "proto/huge_pages.h"

static rf_modules *table_of(const rf_ledger *self, const rf_label *label) {
    return rf_ledger_table(self, label->flags & RF_LABEL_REFERENCE);
}

/* How a version came by its first label decides its worth as evidence; a correction does not change
 * that. After an earlier label on the module, only a person's view of other content is new. */
static void weigh_first_label(const rf_modules *table, uint32_t number, const rf_label *label) {
    rf_version *version = rf_version_at(table, number);
    uint32_t earlier = rf_labelled_version_from(table, version->previous);
    const rf_version *before = earlier == RF_NONE ? NULL : rf_version_at(table, earlier);
    version->repeated =
        label->flags & RF_LABEL_COPY ||
        (before && (label->flags & RF_LABEL_FED || !rf_version_origin(table, number).digest));
    version->repeats = before && before->class == label->class ? MIN(before->repeats + 1, 3) : 0;
    version->fair = (version->fair || label->flags & RF_LABEL_FAIR) && !version->repeated;
}

/* Brings a version into line with its labels, given the one that held before they changed. */
static void reconsider(rf_ledger *self, rf_modules *table, uint32_t number, uint32_t held) {
    rf_version *version = rf_version_at(table, number);
    uint32_t holding = rf_holding_label(self, version);
    const rf_label *label = holding == RF_NONE ? NULL : rf_label_at(self, holding);
    const rf_label *former = held == RF_NONE ? NULL : rf_label_at(self, held);
    if (label && former && label->class == version->class && label->weight == former->weight &&
        !((label->flags ^ former->flags) & RF_LABEL_ECHO))
        return;
    rf_module_leave(table, version->module);
    version->class = label ? label->class : RF_NO_CLASS;
    rf_module_enter(table, version->module);
    if (label && !former) {
        weigh_first_label(table, number, label);
        rf_version_note_if_orphan(table, number);
        rf_module_set_stamp(table, version->module, rf_ledger_stamp(self));
    }
    if (label && version->lesson != RF_NONE) {
        rf_lesson_at(self->timeline, version->lesson)->class = rf_goal_class(self, table, version);
        rf_lesson_at(self->timeline, version->lesson)->weight = label->weight;
        rf_timeline_revise(self->timeline, version->lesson);
    }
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
    rf_fact_end(self, rf_apply_labels);
}

bool rf_apply_labels(rf_ledger *self, rf_reader *in) {
    size_t count = rf_read_count(in, sizeof(rf_label));
    uint32_t first = self->labels->len;
    rf_expect_items(self->labels, first + count);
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

bool rf_record_note(rf_ledger *self, uint32_t label, rf_text note) {
    const char *known = rf_label_note(self, label);
    rf_text held = rf_text_of(known ? known : "");
    if (rf_text_equal(held, note))
        return false;
    rf_writer *out = rf_fact_begin(self, RF_FACT_NOTE);
    rf_write_count(out, label);
    rf_write_text(out, note);
    rf_fact_end(self, rf_apply_note);
    return true;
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
    RF_RECORD_NUMBERS(self, RF_FACT_WITHDRAWAL, rf_apply_withdrawal, label);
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

void rf_record_carrying(rf_ledger *self, uint32_t orphan, uint32_t version) {
    RF_RECORD_NUMBERS(self, RF_FACT_CARRYING, rf_apply_carrying, orphan, version);
}

/* The example stays as it was taught: the same content is nothing new to learn from or to score. */
bool rf_apply_carrying(rf_ledger *self, rf_reader *in) {
    rf_modules *table = self->local;
    uint64_t orphan = rf_read_number(in);
    uint64_t number = rf_read_number(in);
    if (MAX(orphan, number) >= table->versions->len || !rf_version_is_orphan(table, orphan))
        return false;
    rf_version *from = rf_version_at(table, orphan);
    rf_version *to = rf_version_at(table, number);
    uint32_t oldest = RF_NONE;
    for (uint32_t label = from->label; label != RF_NONE; label = rf_label_before(self, label))
        rf_label_at(self, oldest = label)->version = number;
    g_array_index(self->earlier_labels, uint32_t, oldest) = to->label;
    rf_module_leave(table, to->module);
    to->label = from->label;
    to->lesson = from->lesson;
    to->class = from->class;
    to->fair = from->fair;
    to->repeated = from->repeated;
    to->repeats = from->repeats;
    from->label = from->lesson = RF_NONE;
    from->class = RF_NO_CLASS;
    from->fair = false;
    rf_module_enter(table, to->module);
    g_hash_table_remove(table->orphans, GUINT_TO_POINTER(orphan));
    rf_module_set_stamp(table, to->module, rf_ledger_stamp(self));
    rf_touch(self, table, number);
    return true;
}

void rf_record_waiting_label(rf_ledger *self, const rf_waiting_label *label) {
    rf_waiting_label_write(rf_fact_begin(self, RF_FACT_WAITING_LABEL), label);
    rf_fact_end(self, rf_apply_waiting_label);
}

bool rf_apply_waiting_label(rf_ledger *self, rf_reader *in) {
    rf_waiting_labels_read(self->waiting, in);
    return true;
}
