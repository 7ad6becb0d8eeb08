#include "engine/project/teaching.h"

#include "engine/project/outcome_lesson.h"

enum { SAMPLE_WORK = 2048 }; /* as it can make a learner refit */

/* Teaches a block of the examples that come next, and returns how many. */
static size_t teach_examples(const rf_ledger *ledger, const rf_lesson *lessons, size_t most,
                             rf_trainer *trainer, rf_frame *frame) {
    const rf_modules *table = rf_ledger_table(ledger, lessons->is_reference);
    uint32_t rows[RF_BLOCK_ROWS];
    rows[0] = lessons->subject;
    size_t count = 1;
    for (; count < MIN(most, G_N_ELEMENTS(rows)) && lessons[count].kind == RF_LESSON_EXAMPLE &&
           lessons[count].is_reference == table->is_reference;
         count++)
        rows[count] = lessons[count].subject;
    rf_sheet_gather(table->sheet, rows, count, frame);
    bool weighted = false;
    for (size_t r = 0; r < count; r++) {
        const rf_version *version = rf_version_at(table, rows[r]);
        frame->classes[r] = rf_goal_class(ledger, table, version);
        frame->weights[r] = rf_label_at(ledger, rf_holding_label(ledger, version))->weight;
        frame->marks[r] = (version->fair ? RF_MARK_FAIR : 0) |
                          (table->is_reference ? RF_MARK_REFERENCE : 0) |
                          (lessons[r].closes_era ? RF_MARK_CLOSES_ERA : 0);
        weighted |= frame->weights[r] != 1;
    }
    rf_examples examples = rf_frame_examples(frame);
    if (!weighted)
        examples.weights = NULL;
    rf_trainer_add(trainer, &examples);
    return count;
}

static void show_sample(const rf_ledger *ledger, const rf_lesson *lesson, rf_trainer *trainer,
                        rf_frame *frame) {
    rf_ledger_gather_survey(ledger, lesson, frame);
    rf_block sample = rf_frame_block(frame);
    rf_trainer_see_sample(trainer, &sample);
}

/* Returns the work. */
static size_t teach_outcome(const rf_ledger *ledger, size_t position, rf_trainer *trainer,
                            rf_frame *frame) {
    const rf_timeline *timeline = ledger->timeline;
    g_autoptr(rf_outcome_lesson) outcome = rf_outcome_lesson_new(
        ledger, rf_lesson_at(timeline, position)->subject, rf_trainer_learner(trainer)->name);
    rf_trainer_add_outcome(trainer, &outcome->era);
    while (position > 0 && rf_lesson_at(timeline, position)->kind != RF_LESSON_SURVEY)
        position--;
    if (rf_lesson_at(timeline, position)->kind == RF_LESSON_SURVEY)
        show_sample(ledger, rf_lesson_at(timeline, position), trainer, frame);
    return SAMPLE_WORK + outcome->era.examples.block.rows;
}

rf_taught rf_teach(const rf_ledger *ledger, size_t position, rf_trainer *trainer, rf_frame *frame) {
    const rf_lesson *lessons = rf_lesson_at(ledger->timeline, position);
    size_t left = ledger->timeline->lessons->len - position;
    if (lessons->kind == RF_LESSON_EXAMPLE) {
        size_t count = teach_examples(ledger, lessons, left, trainer, frame);
        return (rf_taught){count, count};
    }
    if (lessons->kind == RF_LESSON_OUTCOME)
        return (rf_taught){1, teach_outcome(ledger, position, trainer, frame)};
    rf_taught taught = {1, 0};
    /* Of two samples in a row, the first leaves no trace. */
    if (lessons->kind == RF_LESSON_SURVEY && (left == 1 || lessons[1].kind != RF_LESSON_SURVEY)) {
        show_sample(ledger, lessons, trainer, frame);
        taught.work = SAMPLE_WORK;
    }
    if (lessons->closes_era)
        rf_trainer_close_era(trainer);
    return taught;
}
