#include "engine/project/ledger/past.h"

/* Puts a version's cells as of a position into a row of the frame, which holds today's. With
 * `adds`, a cell that was missing then keeps what the frame holds. */
static void turn_back(const rf_modules *table, uint32_t version, size_t position, bool adds,
                      rf_frame *frame, size_t row) {
    uint32_t frozen = rf_version_frozen_at(table, version, position);
    for (size_t c = 0; frozen != RF_NONE && c < frame->columns; c++) {
        double cell = rf_sheet_cell(table->past, frozen, c);
        if (!adds || !isnan(cell))
            rf_frame_column(frame, c)[row] = cell;
    }
}

void rf_ledger_gather_sample(const rf_ledger *self, const rf_lesson *sample, rf_frame *frame) {
    const rf_modules *table = rf_ledger_table(self, sample->is_reference);
    const GArray *drawn = self->timeline->samples->pdata[sample->subject];
    const uint32_t *versions = (const uint32_t *)drawn->data;
    rf_sheet_gather(table->sheet, versions, drawn->len, frame);
    for (size_t r = 0; r < drawn->len && table->frozen->len > 0; r++)
        turn_back(table, versions[r], sample - rf_lesson_at(self->timeline, 0), false, frame, r);
}

void rf_ledger_gather_examples(const rf_ledger *self, const uint32_t *positions, size_t count,
                               uint32_t relearning, rf_frame *frame) {
    const rf_modules *table =
        rf_ledger_table(self, rf_lesson_at(self->timeline, positions[0])->is_reference);
    g_autofree uint32_t *versions = g_new(uint32_t, count);
    for (size_t r = 0; r < count; r++)
        versions[r] = rf_lesson_at(self->timeline, positions[r])->subject;
    rf_sheet_gather(table->sheet, versions, count, frame);
    for (size_t r = 0; r < count && table->frozen->len > 0; r++) {
        if (relearning != RF_NONE)
            turn_back(table, versions[r], relearning, false, frame, r);
        turn_back(table, versions[r], positions[r], relearning != RF_NONE, frame, r);
    }
    if (relearning != RF_NONE)
        rf_ledger_blank_retired(self, relearning, frame);
    for (size_t r = 0; r < count; r++) {
        const rf_lesson *lesson = rf_lesson_at(self->timeline, positions[r]);
        frame->classes[r] = lesson->class;
        frame->weights[r] = lesson->weight;
        frame->marks[r] = (lesson->fair ? RF_MARK_FAIR : 0) |
                          (lesson->fair && lesson->queried ? RF_MARK_AUDIT : 0) |
                          (lesson->is_reference ? RF_MARK_REFERENCE : 0) |
                          (lesson->closes_era ? RF_MARK_CLOSES_ERA : 0) |
                          (lesson->repeated ? RF_MARK_REPEATED : 0);
    }
}

void rf_ledger_gather_labelled(const rf_ledger *self, const rf_modules *table,
                               const uint32_t *versions, size_t count, rf_frame *frame) {
    g_autofree uint32_t *taught = g_new(uint32_t, count + 1);
    for (size_t r = 0; r < count; r++) {
        uint32_t lesson = rf_version_at(table, versions[r])->lesson;
        taught[r] = lesson == RF_NONE ? versions[r] : rf_lesson_at(self->timeline, lesson)->subject;
    }
    rf_sheet_gather(table->sheet, taught, count, frame);
    for (size_t r = 0; r < count; r++)
        turn_back(table, taught[r], rf_version_at(table, versions[r])->lesson, true, frame, r);
}

void rf_ledger_blank_retired(const rf_ledger *self, size_t position, rf_frame *frame) {
    for (size_t i = 0; i < self->retirements->len; i++) {
        rf_retirement retirement = g_array_index(self->retirements, rf_retirement, i);
        if (retirement.from > position || position >= retirement.until)
            continue;
        for (size_t r = 0; r < frame->rows; r++)
            rf_frame_column(frame, retirement.column)[r] = NAN;
    }
}
