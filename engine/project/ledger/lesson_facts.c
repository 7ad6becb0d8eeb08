/* Facts that the models learn from: samples, examples, eras, dates and relearnings. */
#include "engine/project/ledger/appliers.h"
#include "proto/huge_pages.h"

void rf_record_sample(rf_ledger *self, bool is_reference, const uint32_t *versions, size_t count,
                      size_t later) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_SAMPLE);
    rf_write_count(out, 2 * later + is_reference);
    rf_write_count(out, count);
    RF_WRITE_ARRAY(out, versions, count);
    rf_fact_end(self, rf_apply_sample);
}

bool rf_apply_sample(rf_ledger *self, rf_reader *in) {
    uint64_t heading = rf_read_number(in);
    rf_modules *table = rf_ledger_table(self, heading % 2);
    size_t count = rf_read_count(in, sizeof(uint32_t));
    GArray *versions = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(versions, rf_read_view(in, count * sizeof(uint32_t)), count);
    rf_timeline_add_sample(self->timeline, versions, table->is_reference);
    for (size_t i = 0; i < count; i++) {
        uint32_t number = g_array_index(versions, uint32_t, i);
        if (number >= table->versions->len)
            return false;
        rf_version_at(table, number)->pinned = true;
    }
    table->changed = MIN(heading / 2, table->current - table->incomplete);
    table->sampled = table->current - table->incomplete - table->changed;
    return true;
}

void rf_record_teach(rf_ledger *self, bool closes_era) {
    if (self->touched->len > 0 || (closes_era && self->timeline->open_rows > 0))
        RF_RECORD_NUMBERS(self, RF_FACT_TEACH, rf_apply_teach, closes_era);
    if (rf_timeline_is_outdated(self->timeline))
        rf_record_relearning(self);
}

static void teach(rf_ledger *self, rf_touched touched) {
    rf_modules *table = rf_ledger_table(self, touched.is_reference);
    rf_version *version = rf_version_at(table, touched.version);
    rf_class class = rf_goal_class(self, table, version);
    const rf_label *label =
        class == RF_NO_CLASS ? NULL : rf_label_at(self, rf_holding_label(self, version));
    bool teaches = label && !(label->flags & RF_LABEL_ECHO);
    if (version->lesson != RF_NONE && (!teaches || version->retired)) {
        (teaches ? rf_timeline_retire : rf_timeline_withdraw)(self->timeline, version->lesson);
        version->lesson = RF_NONE;
    } else if (version->lesson == RF_NONE && teaches && version->complete && !version->retired) {
        rf_lesson example = {touched.version,
                             .weight = label->weight,
                             .class = class,
                             .is_reference = touched.is_reference,
                             .fair = version->fair,
                             .repeated = version->repeated,
                             .queried = version->queried};
        version->lesson = rf_timeline_add_example(self->timeline, example);
        version->pinned = true;
    }
}

static void teach_first(rf_ledger *self, size_t count) {
    rf_expect_items(self->timeline->lessons, self->timeline->lessons->len + count);
    for (size_t i = 0; i < count; i++)
        teach(self, g_array_index(self->touched, rf_touched, i));
    if (count > 0)
        g_array_remove_range(self->touched, 0, count);
}

bool rf_apply_teach(rf_ledger *self, rf_reader *in) {
    teach_first(self, self->touched->len);
    if (rf_read_number(in))
        rf_timeline_close_era(self->timeline, 1);
    return true;
}

void rf_record_teach_first(rf_ledger *self, size_t count) {
    if (count > 0)
        RF_RECORD_NUMBERS(self, RF_FACT_TEACH_FIRST, rf_apply_teach_first, count);
}

bool rf_apply_teach_first(rf_ledger *self, rf_reader *in) {
    uint64_t count = rf_read_number(in);
    if (count > self->touched->len)
        return false;
    teach_first(self, count);
    return true;
}

void rf_record_date(rf_ledger *self, int64_t time_ms) {
    uint32_t day = time_ms / (int64_t)RF_DAY_MS;
    if (day != self->timeline->day)
        RF_RECORD_NUMBERS(self, RF_FACT_DATE, rf_apply_date, day);
}

bool rf_apply_date(rf_ledger *self, rf_reader *in) {
    rf_timeline_add_date(self->timeline, rf_read_number(in));
    return true;
}

void rf_record_relearning(rf_ledger *self) {
    rf_fact_begin(self, RF_FACT_RELEARNING);
    rf_fact_end(self, rf_apply_relearning);
}

bool rf_apply_relearning(rf_ledger *self, G_GNUC_UNUSED rf_reader *in) {
    for (size_t position = 0; position < self->timeline->open_start; position++) {
        const rf_lesson *lesson = rf_lesson_at(self->timeline, position);
        if (lesson->kind == RF_LESSON_EXAMPLE)
            rf_version_at(rf_ledger_table(self, lesson->is_reference), lesson->subject)->pinned =
                true;
    }
    rf_timeline_add_relearning(self->timeline);
    return true;
}
