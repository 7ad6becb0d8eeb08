#include "engine/project/teaching.h"

#include "engine/project/ledger/past.h"
#include "engine/project/outcome_lesson.h"

enum { SAMPLE_WORK = 2048 }; /* as it can make a learner refit */

/* What a trainer is being taught from. */
typedef struct {
    const rf_ledger *ledger;
    rf_trainer *trainer;
    rf_frame *frame;
    uint32_t relearning; /* its position while one is under way, and else RF_NONE */
} teaching;

/* Teaches a block of the examples from `position` on and before `end`, and returns how many lessons
 * it has passed. */
static size_t teach_examples(const teaching *self, size_t position, size_t end) {
    const rf_lesson *lessons = rf_lesson_at(self->ledger->timeline, 0);
    uint32_t positions[RF_BLOCK_ROWS];
    size_t count = 0;
    size_t next = position;
    bool weighted = false;
    for (; next < end && count < RF_BLOCK_ROWS && lessons[next].kind == RF_LESSON_EXAMPLE &&
           lessons[next].is_reference == lessons[position].is_reference;
         next++) {
        if (self->relearning == RF_NONE || self->relearning < lessons[next].retired_at)
            positions[count++] = next;
        weighted |= lessons[next].weight != 1;
    }
    if (count == 0)
        return next - position;
    rf_ledger_gather_examples(self->ledger, positions, count, self->relearning, self->frame);
    size_t hindsight =
        json_integer_value(json_object_get(self->ledger->settings, "hindsight_lessons"));
    for (size_t r = 0; r < count && positions[r] < hindsight; r++)
        self->frame->marks[r] |= RF_MARK_REPEATED;
    rf_examples examples = rf_frame_examples(self->frame);
    if (!weighted)
        examples.weights = NULL;
    (self->relearning == RF_NONE ? rf_trainer_add : rf_trainer_relearn)(self->trainer, &examples);
    return next - position;
}

static void show(const teaching *self, const rf_frame *sample) {
    rf_block block = rf_frame_block(sample);
    rf_trainer_see_sample(self->trainer, &block);
}

/* Shows the latest sample at or before this position. */
static void show_sample(const teaching *self, size_t position) {
    const rf_lesson *lesson = rf_lesson_at(self->ledger->timeline, position);
    for (size_t before = position; before > 0 && lesson->kind != RF_LESSON_SAMPLE; before--)
        lesson--;
    if (lesson->kind != RF_LESSON_SAMPLE)
        return;
    rf_ledger_gather_sample(self->ledger, lesson, self->frame);
    rf_ledger_blank_retired(self->ledger, position, self->frame);
    show(self, self->frame);
}

/* Returns the work. */
static size_t teach_outcome(const teaching *self, size_t position) {
    g_autoptr(rf_outcome_lesson) outcome =
        rf_outcome_lesson_new(self->ledger, rf_lesson_at(self->ledger->timeline, position)->subject,
                              rf_trainer_learner(self->trainer)->name);
    size_t now = self->relearning == RF_NONE ? position : self->relearning;
    rf_ledger_blank_retired(self->ledger, now, outcome->sample);
    rf_ledger_blank_retired(self->ledger, now, outcome->examples);
    if (self->relearning == RF_NONE) {
        rf_trainer_add_outcome(self->trainer, &outcome->era);
    } else {
        show(self, outcome->sample);
        rf_trainer_relearn(self->trainer, &outcome->era.examples);
    }
    show_sample(self, now);
    return SAMPLE_WORK + outcome->era.examples.block.rows;
}

/* Returns the work. */
static size_t relearn(teaching *self, size_t relearning) {
    const rf_timeline *timeline = self->ledger->timeline;
    size_t open_start = rf_lesson_at(timeline, relearning)->subject;
    size_t work = SAMPLE_WORK + open_start;
    self->relearning = relearning;
    rf_trainer_unlearn(self->trainer);
    show_sample(self, relearning);
    for (size_t position = 0; position < relearning;) {
        rf_lesson_kind kind = rf_lesson_at(timeline, position)->kind;
        if (kind == RF_LESSON_OUTCOME)
            work += teach_outcome(self, position);
        position += kind == RF_LESSON_EXAMPLE && position < open_start
                        ? teach_examples(self, position, open_start)
                        : 1;
    }
    return work;
}

rf_taught rf_teach(const rf_ledger *ledger, size_t position, size_t end, rf_trainer *trainer,
                   rf_frame *frame) {
    teaching self = {ledger, trainer, frame, RF_NONE};
    const rf_lesson *lesson = rf_lesson_at(ledger->timeline, position);
    switch (lesson->kind) {
    case RF_LESSON_EXAMPLE: {
        size_t count = teach_examples(&self, position, end);
        return (rf_taught){count, count};
    }
    case RF_LESSON_SAMPLE:
        show_sample(&self, position);
        return (rf_taught){1, SAMPLE_WORK};
    case RF_LESSON_OUTCOME:
        return (rf_taught){1, teach_outcome(&self, position)};
    case RF_LESSON_RELEARNING:
        return (rf_taught){1, relearn(&self, position)};
    case RF_LESSON_DATE:
        rf_trainer_set_date(trainer, lesson->subject * (int64_t)RF_DAY_MS);
        break;
    default:
        if (lesson->closes_era)
            rf_trainer_close_era(trainer);
    }
    return (rf_taught){1, 0};
}
