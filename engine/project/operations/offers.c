#include "engine/project/operations/offers.h"

#include "engine/project/operations/copies.h"

enum { REPEATS_TAUGHT = 2 };

static const rf_modules *table_of(const rf_ledger *ledger, const rf_label *label) {
    return rf_ledger_table(ledger, label->flags & RF_LABEL_REFERENCE);
}

/* The latest label on its version from the same person, or from any feed. */
static uint32_t own_label(const rf_ledger *ledger, const rf_label *label) {
    return rf_label_by(ledger, rf_version_at(table_of(ledger, label), label->version),
                       label->flags & RF_LABEL_FED ? RF_NONE : label->author);
}

/* A table that is fed every night, with its labels and a column that ticks, would otherwise teach
 * the same thing without end. */
static bool is_echo(const rf_ledger *ledger, const rf_label *label) {
    const rf_modules *table = table_of(ledger, label);
    uint32_t earlier =
        rf_labelled_version_from(table, rf_version_at(table, label->version)->previous);
    if (earlier == RF_NONE || rf_version_at(table, earlier)->class != label->class ||
        rf_version_at(table, earlier)->repeats < REPEATS_TAUGHT ||
        rf_version_at(table, earlier)->retired)
        return false;
    size_t changed = 0;
    size_t known = 0;
    for (size_t c = 0; c < ledger->schema->column_count; c++) {
        double cell = rf_sheet_cell(table->sheet, label->version, c);
        known += !isnan(cell);
        changed += !isnan(cell) && cell != rf_sheet_cell(table->sheet, earlier, c);
    }
    return changed * 2 <= known;
}

/* A feed's label that a person's overrides is kept, for if that is undone. */
static bool is_news(const rf_ledger *ledger, const rf_label *label, bool has_note,
                    rf_put_counts *counts) {
    const rf_version *version = rf_version_at(table_of(ledger, label), label->version);
    uint32_t number = own_label(ledger, label);
    const rf_label *own = number == RF_NONE ? NULL : rf_label_at(ledger, number);
    /* It is one of this project's own, which has since been corrected or withdrawn. */
    if (own && own->time_ms == label->time_ms && own->flags & RF_LABEL_WITHDRAWN)
        return false;
    if (version->class == RF_NO_CLASS) {
        counts->labelled++;
        return true;
    }
    bool person_holds =
        !(rf_label_at(ledger, rf_holding_label(ledger, version))->flags & RF_LABEL_FED);
    counts->overruled += person_holds && label->class != version->class;
    if (label->flags & RF_LABEL_FED)
        return !own || own->class != label->class || own->weight != label->weight;
    return !person_holds || (label->class == version->class && has_note && !own);
}

/* A note that was written here is not replaced by that of an older copy. */
static void offer_note(rf_ledger *ledger, const rf_label *label, rf_text note) {
    uint32_t number = own_label(ledger, label);
    const rf_label *own = number == RF_NONE ? NULL : rf_label_at(ledger, number);
    if (own && own->class == label->class &&
        (label->flags & RF_LABEL_FED || !rf_label_note(ledger, number) ||
         label->time_ms > own->time_ms))
        rf_record_note(ledger, number, note);
}

void rf_offer_labels(rf_ledger *ledger, rf_label *labels, const rf_text *notes, size_t count,
                     rf_put_counts *counts) {
    g_autofree rf_label *noted = notes ? g_memdup2(labels, count * sizeof *labels) : NULL;
    size_t news = 0;
    for (size_t i = 0; i < count; i++) {
        rf_label label = labels[i];
        if (!is_news(ledger, &label, notes && notes[i].length > 0, counts))
            continue;
        if (label.flags & RF_LABEL_FED &&
            rf_version_at(table_of(ledger, &label), label.version)->class == RF_NO_CLASS &&
            is_echo(ledger, &label))
            label.flags |= RF_LABEL_ECHO;
        labels[news++] = label;
    }
    if (news > 0 && !(labels->flags & RF_LABEL_REFERENCE))
        rf_flag_copies(ledger, labels, news);
    rf_record_labels(ledger, labels, news);
    for (size_t i = 0; noted && i < count; i++)
        if (notes[i].length > 0)
            offer_note(ledger, &noted[i], notes[i]);
}
