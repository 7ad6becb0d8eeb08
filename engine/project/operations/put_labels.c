#include "engine/project/operations/put_labels.h"

#include "engine/project/operations/digest_index.h"
#include "engine/project/operations/offers.h"
#include "proto/request.h"

#define HEAVIEST 1e12

static bool check_words(rf_put *self, rf_detail note, const rf_names *list, size_t most,
                        GError **error) {
    rf_series words = rf_put_words(self, note);
    words.name = RF_DETAIL_NAMES[note];
    return rf_intake_check_room(self->intake, &words, list, most, RF_MAX_NAME_BYTES, error);
}

bool rf_put_check_labels(rf_put *self, GError **error) {
    const rf_ledger *ledger = self->ledger;
    if (!self->batch.details[RF_LABELS].values)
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

/* The labels of a put's rows, in the ledger's terms. */
typedef struct {
    const double *classes, *labelers;
    rf_series notes;
} given_labels;

static given_labels take_labels(rf_put *self) {
    const double *classes = self->table->is_reference
                                ? rf_put_record_words(self, RF_LABELS, RF_LIST_REFERENCE_CLASSES)
                                : self->classes;
    return (given_labels){classes,
                          classes ? rf_put_record_words(self, RF_LABELERS, RF_LIST_LABELERS) : NULL,
                          rf_put_words(self, RF_LABEL_NOTES)};
}

static rf_label label_of_row(const rf_put *self, const given_labels *given, size_t row,
                             uint32_t version) {
    const rf_series *details = self->batch.details;
    double labeler = rf_detail_at(given->labelers, row);
    double time_ms = rf_detail_at(details[RF_LABELLED_AT].values, row);
    double weight = rf_detail_at(details[RF_WEIGHTS].values, row);
    double stated_fair = rf_detail_at(details[RF_FAIR].values, row);
    bool is_fed = isnan(labeler) || self->table->is_reference;
    /* A label that comes later than its row may have been chosen, and so may a person's. */
    bool fair = !self->table->is_reference && self->is_first && self->is_first[row] &&
                !rf_version_at(self->table, version)->queried &&
                (isnan(stated_fair) ? is_fed : stated_fair > 0);
    return (rf_label){
        .time_ms = isnan(time_ms) ? self->ledger->now_ms : (int64_t)time_ms,
        .weight = isnan(weight) ? 1 : (float)weight,
        .version = version,
        .author = is_fed ? self->terms.feed : (uint32_t)labeler,
        .class = (rf_class)given->classes[row],
        .flags = (is_fed ? RF_LABEL_FED : 0) | (fair ? RF_LABEL_FAIR : 0) |
                 (self->table->is_reference ? RF_LABEL_REFERENCE : 0),
    };
}

/* A row whose module is RF_NONE is left out. */
static void give_labels(rf_put *self, const given_labels *given, const uint32_t *modules) {
    g_autofree rf_label *labels = g_new(rf_label, self->batch.rows);
    g_autofree rf_text *notes = given->notes.values ? g_new(rf_text, self->batch.rows) : NULL;
    size_t count = 0;
    for (size_t r = 0; r < self->batch.rows; r++) {
        if (isnan(given->classes[r]) || modules[r] == RF_NONE)
            continue;
        if (notes)
            notes[count] = rf_word_at(&given->notes, r);
        labels[count++] =
            label_of_row(self, given, r, rf_module_at(self->table, modules[r])->version);
    }
    rf_offer_labels(self->ledger, labels, notes, count, self->counts);
}

void rf_put_labels(rf_put *self) {
    given_labels given = take_labels(self);
    if (given.classes)
        give_labels(self, &given, self->changes.modules);
}

/* A person's label waits for its content. Feeds send theirs again. */
static void set_aside(rf_put *self, const given_labels *given, size_t row, uint64_t digest) {
    rf_label label = label_of_row(self, given, row, RF_NONE);
    if (!digest || label.flags & RF_LABEL_FED) {
        self->counts->unmatched++;
        return;
    }
    rf_text given_note = rf_word_at(&given->notes, row);
    g_autofree char *id = g_strndup(self->batch.ids[row].bytes, self->batch.ids[row].length);
    g_autofree char *note = g_strndup(given_note.bytes, given_note.length);
    rf_record_waiting_label(self->ledger, &(rf_waiting_label){digest, label, id, note});
    self->counts->waiting++;
}

/* Without a digest, the measures that come with a label say which content it is for. */
static bool has_the_cells(const rf_put *self, size_t row, uint32_t module) {
    for (size_t c = 0; c < self->batch.column_count; c++) {
        double given = self->intake->values[c][row];
        double held = rf_sheet_cell(self->table->sheet, rf_module_at(self->table, module)->version,
                                    self->intake->columns[c]);
        if (given != held && !(isnan(self->batch.columns[c].values[row]) && isnan(held)))
            return false;
    }
    return true;
}

void rf_put_labels_alone(rf_put *self) {
    given_labels given = take_labels(self);
    if (!given.classes)
        return;
    rf_series digests = rf_put_words(self, RF_DIGESTS);
    g_autoptr(rf_digest_index) index = rf_digest_index_new(self->table);
    for (size_t r = 0; r < self->batch.rows; r++)
        if (!isnan(given.classes[r]))
            rf_digest_index_want(index, rf_digest_at(&digests, r));
    rf_digest_index_fill(index, NULL, 0);
    rf_intake_cells(self->intake, self->ledger, false);
    /* A module that the put names is spoken for, even by a row with no label. */
    g_autofree uint32_t *modules = g_new(uint32_t, self->batch.rows);
    rf_names_find_all(self->table->ids, self->batch.ids, self->batch.rows, modules);
    for (size_t r = 0; r < self->batch.rows; r++)
        rf_digest_index_exclude(index, modules[r]);
    for (size_t r = 0; r < self->batch.rows; r++) {
        if (isnan(given.classes[r]))
            continue;
        modules[r] = rf_digest_index_find(index, self->batch.ids[r], rf_digest_at(&digests, r));
        if (modules[r] != RF_NONE && !rf_digest_at(&digests, r) &&
            !has_the_cells(self, r, modules[r]))
            modules[r] = RF_NONE;
        if (modules[r] == RF_NONE)
            set_aside(self, &given, r, rf_digest_at(&digests, r));
    }
    give_labels(self, &given, modules);
}
