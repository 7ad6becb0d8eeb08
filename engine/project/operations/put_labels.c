/* The labels that come with a put. */
#include "engine/project/operations/put.h"

#define HEAVIEST 1e12

static bool check_words(rf_put *self, rf_note note, const rf_names *list, size_t most,
                        GError **error) {
    rf_series words = rf_intake_words(self->intake, &self->batch->notes[note]);
    words.name = RF_NOTE_NAMES[note];
    return rf_intake_check_room(self->intake, &words, list, most, RF_MAX_NAME_BYTES, error);
}

bool rf_put_check_labels(rf_put *self, GError **error) {
    const rf_ledger *ledger = self->ledger;
    if (!self->batch->notes[RF_LABELS].values)
        return true;
    if (!rf_intake_check_range(self->intake, RF_WEIGHTS, 0, HEAVIEST, error) ||
        !rf_intake_check_range(self->intake, RF_LABELLED_AT, 0, RF_LATEST_MS, error) ||
        !rf_intake_check_range(self->intake, RF_FAIR, 0, 1, error) ||
        !check_words(self, RF_LABELERS, ledger->labelers->names, RF_MAX_LABELERS, error))
        return false;
    if (self->table->is_reference)
        return check_words(self, RF_LABELS, ledger->reference_classes, RF_MAX_CLASSES, error);
    self->classes = rf_intake_classes(self->intake, ledger->schema, error);
    return self->classes != NULL;
}

static const double *record_words(rf_put *self, rf_note note, rf_word_list list) {
    rf_series words = rf_intake_words(self->intake, &self->batch->notes[note]);
    return rf_intake_numbers(self->intake, self->ledger, &words, list, true);
}

static rf_label label_of_row(const rf_put *self, size_t row, rf_class class, double labeler) {
    const rf_series *notes = self->batch->notes;
    uint32_t number = rf_module_at(self->table, self->changes.modules[row])->version;
    double time_ms = rf_note_at(notes[RF_LABELLED_AT].values, row);
    double weight = rf_note_at(notes[RF_WEIGHTS].values, row);
    double stated_fair = rf_note_at(notes[RF_FAIR].values, row);
    bool is_fed = isnan(labeler) || self->table->is_reference;
    /* A label that comes later than its row may have been chosen, and so may a person's. */
    bool fair = !self->table->is_reference && self->is_first[row] &&
                !rf_version_at(self->table, number)->queried &&
                (isnan(stated_fair) ? is_fed : stated_fair > 0);
    return (rf_label){
        .time_ms = isnan(time_ms) ? self->ledger->now_ms : (int64_t)time_ms,
        .weight = isnan(weight) ? 1 : (float)weight,
        .version = number,
        .author = is_fed ? self->feed : (uint32_t)labeler,
        .class = class,
        .flags = (is_fed ? RF_LABEL_FED : 0) | (fair ? RF_LABEL_FAIR : 0) |
                 (self->table->is_reference ? RF_LABEL_REFERENCE : 0),
    };
}

/* Whether the label says anything new. One that a person's overrides is kept, for if that is
 * undone.
 */
static bool is_news(rf_put *self, const rf_label *label) {
    const rf_ledger *ledger = self->ledger;
    const rf_version *version = rf_version_at(self->table, label->version);
    if (version->class == RF_NO_CLASS) {
        self->labelled++;
        return true;
    }
    bool person_holds =
        !(rf_label_at(ledger, rf_holding_label(ledger, version))->flags & RF_LABEL_FED);
    self->overruled += person_holds && label->class != version->class;
    if (!(label->flags & RF_LABEL_FED))
        return !person_holds;
    uint32_t fed = rf_label_by(ledger, version, RF_NONE);
    return fed == RF_NONE || rf_label_at(ledger, fed)->class != label->class ||
           rf_label_at(ledger, fed)->weight != label->weight;
}

void rf_put_labels(rf_put *self) {
    const double *classes = self->table->is_reference
                                ? record_words(self, RF_LABELS, RF_LIST_REFERENCE_CLASSES)
                                : self->classes;
    if (!classes)
        return;
    const double *labelers = record_words(self, RF_LABELERS, RF_LIST_LABELERS);
    g_autofree rf_label *labels = g_new(rf_label, self->batch->rows);
    size_t count = 0;
    for (size_t r = 0; r < self->batch->rows; r++) {
        if (isnan(classes[r]))
            continue;
        labels[count] = label_of_row(self, r, (rf_class)classes[r], rf_note_at(labelers, r));
        count += is_news(self, &labels[count]);
    }
    rf_record_labels(self->ledger, labels, count);
    rf_series notes = rf_intake_words(self->intake, &self->batch->notes[RF_LABEL_NOTES]);
    for (size_t r = 0; notes.values && r < self->batch->rows; r++) {
        if (isnan(classes[r]) || isnan(notes.values[r]))
            continue;
        rf_label given = label_of_row(self, r, (rf_class)classes[r], rf_note_at(labelers, r));
        uint32_t own = rf_label_by(self->ledger, rf_version_at(self->table, given.version),
                                   given.flags & RF_LABEL_FED ? RF_NONE : given.author);
        if (own != RF_NONE && rf_label_at(self->ledger, own)->class == given.class)
            rf_record_note(self->ledger, own, rf_word_at(&notes, r));
    }
}
