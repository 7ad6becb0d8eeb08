#include "engine/project/ledger/keeping.h"

/* A map starts as marks: 1 for an item that stays. */
static uint32_t *new_marks(size_t count) {
    return g_new0(uint32_t, count + 1);
}

static void number_marked(uint32_t *marks, size_t count) {
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++)
        marks[i] = marks[i] ? next++ : RF_NONE;
}

static void keep_cells(rf_keeping *self, const rf_modules *table, uint32_t version,
                       size_t position) {
    rf_table_keeping *kept = &self->tables[table->is_reference];
    uint32_t frozen = rf_version_frozen_at(table, version, position);
    kept->versions[version] = true;
    if (frozen != RF_NONE)
        kept->frozen[frozen] = true;
}

/* All that the models would read if they learned the timeline again, as a correction has them do.
 */
static void keep_lessons(rf_keeping *self, const rf_ledger *ledger) {
    const rf_timeline *timeline = ledger->timeline;
    g_autoptr(GArray) later_relearnings = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t position = timeline->lessons->len; position-- > 0;) {
        const rf_lesson *lesson = rf_lesson_at(timeline, position);
        const rf_modules *table = rf_ledger_table(ledger, lesson->is_reference);
        if (lesson->kind == RF_LESSON_RELEARNING) {
            g_array_append_val(later_relearnings, position);
        } else if (lesson->kind == RF_LESSON_SAMPLE) {
            const GArray *sample = timeline->samples->pdata[lesson->subject];
            for (size_t i = 0; i < sample->len; i++)
                keep_cells(self, table, g_array_index(sample, uint32_t, i), position);
        } else if (lesson->kind == RF_LESSON_EXAMPLE) {
            keep_cells(self, table, lesson->subject, position);
            bool has_changed = rf_version_at(table, lesson->subject)->frozen != RF_NONE;
            for (size_t i = 0; has_changed && i < later_relearnings->len; i++)
                keep_cells(self, table, lesson->subject,
                           g_array_index(later_relearnings, uint32_t, i));
        }
    }
}

/* Every label stays but an echo, of which only each module's last does. */
static void keep_labelled(rf_keeping *self, const rf_ledger *ledger) {
    for (uint32_t number = 0; number < ledger->labels->len; number++) {
        const rf_label *label = rf_label_at(ledger, number);
        const rf_modules *table = rf_ledger_table(ledger, label->flags & RF_LABEL_REFERENCE);
        if (!(label->flags & RF_LABEL_ECHO) ||
            rf_last_labelled_version(table, rf_version_at(table, label->version)->module) ==
                label->version)
            self->tables[table->is_reference].versions[label->version] = true;
    }
}

/* A removed module that nothing speaks of outlasts one compaction, so that its `remove` can be sent
 * again. */
static void keep_modules(rf_table_keeping *kept, const rf_modules *table) {
    for (uint32_t version = 0; version < table->versions->len; version++)
        kept->modules[rf_version_at(table, version)->module] |= kept->versions[version];
    for (uint32_t number = 0; number < table->modules->len; number++) {
        const rf_module *module = rf_module_at(table, number);
        kept->modules[number] |= !module->long_removed;
        kept->versions[module->version] |= kept->modules[number];
    }
}

static void keep_words(rf_keeping *self, const rf_modules *table) {
    for (uint32_t version = 0; version < table->origins->len; version++) {
        rf_origin origin = rf_version_origin(table, version);
        if (!self->tables[table->is_reference].versions[version])
            continue;
        if (origin.path_plus_one)
            self->paths[origin.path_plus_one - 1] = true;
        if (origin.reason_plus_one)
            self->reasons[origin.reason_plus_one - 1] = true;
    }
}

static void settle_table(rf_keeping *self, const rf_modules *table) {
    rf_table_keeping *kept = &self->tables[table->is_reference];
    keep_modules(kept, table);
    keep_words(self, table);
    number_marked(kept->modules, table->modules->len);
    number_marked(kept->versions, table->versions->len);
    number_marked(kept->frozen, table->frozen->len);
}

static rf_table_keeping nothing_of(const rf_modules *table) {
    return (rf_table_keeping){new_marks(table->modules->len), new_marks(table->versions->len),
                              new_marks(table->frozen->len)};
}

rf_keeping *rf_keeping_new(const rf_ledger *ledger) {
    rf_keeping *self = g_new(rf_keeping, 1);
    *self = (rf_keeping){{nothing_of(ledger->local), nothing_of(ledger->reference)},
                         new_marks(ledger->labels->len),
                         new_marks(rf_names_count(ledger->paths)),
                         new_marks(rf_names_count(ledger->reasons))};
    keep_lessons(self, ledger);
    keep_labelled(self, ledger);
    rf_labelers_mark(ledger->labelers, self->tables[false].modules, self->tables[false].versions);
    settle_table(self, ledger->local);
    settle_table(self, ledger->reference);
    for (uint32_t number = 0; number < ledger->labels->len; number++) {
        const rf_label *label = rf_label_at(ledger, number);
        self->labels[number] =
            self->tables[(label->flags & RF_LABEL_REFERENCE) != 0].versions[label->version] !=
            RF_NONE;
    }
    number_marked(self->labels, ledger->labels->len);
    number_marked(self->paths, rf_names_count(ledger->paths));
    number_marked(self->reasons, rf_names_count(ledger->reasons));
    return self;
}

void rf_keeping_free(rf_keeping *self) {
    if (!self)
        return;
    for (size_t t = 0; t < G_N_ELEMENTS(self->tables); t++) {
        g_free(self->tables[t].modules);
        g_free(self->tables[t].versions);
        g_free(self->tables[t].frozen);
    }
    g_free(self->labels);
    g_free(self->paths);
    g_free(self->reasons);
    g_free(self);
}
