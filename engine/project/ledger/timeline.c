#include "engine/project/ledger/timeline.h"

#include "engine/learning/training/sampling.h"
#include "engine/project/ledger/codecs.h"

G_STATIC_ASSERT(sizeof(rf_lesson) == 16);

static void free_sample(void *versions) {
    if (versions)
        g_array_unref(versions);
}

rf_timeline *rf_timeline_new(void) {
    rf_timeline *self = g_new0(rf_timeline, 1);
    self->lessons = g_array_new(false, false, sizeof(rf_lesson));
    self->samples = g_ptr_array_new_with_free_func(free_sample);
    self->revised = g_array_new(false, false, sizeof(rf_bookmark));
    self->last_sample = self->last_relearning = self->unannounced = RF_NONE;
    self->era_rows = 1;
    return self;
}

void rf_timeline_free(rf_timeline *self) {
    if (!self)
        return;
    g_array_unref(self->lessons);
    g_ptr_array_unref(self->samples);
    g_array_unref(self->revised);
    g_free(self);
}

static uint32_t append(rf_timeline *self, rf_lesson lesson) {
    uint32_t position = self->lessons->len;
    g_array_append_val(self->lessons, lesson);
    bool teaches =
        lesson.kind == RF_LESSON_EXAMPLE || lesson.kind == RF_LESSON_OUTCOME || lesson.closes_era;
    if (teaches)
        self->taught_until = position + 1;
    if (teaches || (lesson.kind == RF_LESSON_DATE && self->eras > 0))
        self->unannounced = MIN(self->unannounced, position);
    if (lesson.closes_era) {
        self->eras++;
        self->open_rows = 0;
        self->open_start = position + 1;
    }
    return position;
}

uint32_t rf_timeline_add_example(rf_timeline *self, rf_lesson example) {
    self->examples++;
    example.kind = RF_LESSON_EXAMPLE;
    example.retired_at = RF_NONE;
    example.closes_era = rf_era_takes_row(&self->open_rows, self->era_rows);
    return append(self, example);
}

/* A sample or a relearning leaves no trace if another comes before anything is taught. So it can go
 * with no revision: the models come to the same state whether or not they have passed it. */
static bool is_unused(const rf_timeline *self, uint32_t position) {
    return position != RF_NONE && position >= self->taught_until;
}

uint32_t rf_timeline_add_sample(rf_timeline *self, GArray *versions, bool is_reference) {
    bool was_relearned =
        self->last_relearning != RF_NONE && self->last_relearning > self->last_sample;
    if (is_unused(self, self->last_sample) && !was_relearned) {
        rf_lesson *unused = rf_lesson_at(self, self->last_sample);
        unused->kind = RF_LESSON_NOTHING;
        free_sample(g_steal_pointer(&self->samples->pdata[unused->subject]));
    }
    rf_lesson lesson = {self->samples->len, .kind = RF_LESSON_SAMPLE, .is_reference = is_reference};
    g_ptr_array_add(self->samples, versions);
    return self->last_sample = append(self, lesson);
}

void rf_timeline_add_date(rf_timeline *self, uint32_t day) {
    append(self, (rf_lesson){.subject = self->day = day, .kind = RF_LESSON_DATE});
}

void rf_timeline_add_relearning(rf_timeline *self) {
    if (is_unused(self, self->last_relearning))
        rf_lesson_at(self, self->last_relearning)->kind = RF_LESSON_NOTHING;
    self->last_relearning =
        append(self, (rf_lesson){.subject = self->open_start, .kind = RF_LESSON_RELEARNING});
    self->outdated = 0;
}

bool rf_timeline_is_outdated(const rf_timeline *self) {
    enum { FEW_EXAMPLES = 512, EXAMPLES_RELEARNED_FOR_ONE = 8 };
    return self->outdated > 0 && (self->examples <= FEW_EXAMPLES ||
                                  self->outdated * EXAMPLES_RELEARNED_FOR_ONE >= self->examples);
}

void rf_timeline_retire(rf_timeline *self, uint32_t position) {
    rf_lesson_at(self, position)->retired_at = self->lessons->len;
    self->examples--;
    self->outdated++;
}

uint32_t rf_timeline_add_outcome(rf_timeline *self, uint32_t forecast) {
    self->eras++;
    return append(self, (rf_lesson){.subject = forecast, .kind = RF_LESSON_OUTCOME});
}

void rf_timeline_withdraw_outcome(rf_timeline *self, uint32_t position) {
    rf_lesson_at(self, position)->kind = RF_LESSON_NOTHING;
    rf_timeline_revise(self, position);
    self->eras--;
}

void rf_timeline_withdraw(rf_timeline *self, uint32_t position) {
    rf_lesson_at(self, position)->kind = RF_LESSON_NOTHING;
    self->examples--;
    self->open_rows -= position >= self->open_start;
    rf_timeline_revise(self, position);
}

void rf_timeline_close_era(rf_timeline *self, size_t least_rows) {
    if (self->open_rows > 0 && self->open_rows >= least_rows)
        append(self, (rf_lesson){.kind = RF_LESSON_NOTHING, .closes_era = true});
}

void rf_timeline_revise(rf_timeline *self, uint32_t position) {
    if (position == RF_NONE)
        return;
    size_t kept = self->revised->len;
    while (kept > 0 && g_array_index(self->revised, rf_bookmark, kept - 1).position >= position)
        kept--;
    g_array_set_size(self->revised, kept + 1);
    self->revisions++;
    g_array_index(self->revised, rf_bookmark, kept) = rf_timeline_bookmark(self, position);
    if (self->examples > 0 || self->eras > 0)
        self->unannounced = MIN(self->unannounced, position);
}

void rf_timeline_restart(rf_timeline *self) {
    self->restarts++;
    rf_timeline_revise(self, 0);
}

rf_bookmark rf_timeline_bookmark(const rf_timeline *self, size_t position) {
    return (rf_bookmark){self->restarts, self->revisions, position};
}

bool rf_timeline_holds(const rf_timeline *self, rf_bookmark bookmark) {
    if (bookmark.restarts != self->restarts || bookmark.revisions > self->revisions ||
        bookmark.position > self->lessons->len)
        return false;
    for (size_t i = self->revised->len; i > 0; i--) {
        rf_bookmark revision = g_array_index(self->revised, rf_bookmark, i - 1);
        if (revision.revisions <= bookmark.revisions)
            break;
        if (revision.position < bookmark.position)
            return false;
    }
    return true;
}

void rf_timeline_save(const rf_timeline *self, const uint32_t *const versions[2], rf_writer *out) {
    rf_write_count(out, self->lessons->len);
    for (size_t position = 0; position < self->lessons->len; position++) {
        rf_lesson lesson = *rf_lesson_at(self, position);
        if (lesson.kind == RF_LESSON_EXAMPLE)
            lesson.subject = versions[lesson.is_reference][lesson.subject];
        RF_WRITE(out, lesson);
    }
    for (size_t position = 0; position < self->lessons->len; position++) {
        const rf_lesson *lesson = rf_lesson_at(self, position);
        if (lesson->kind == RF_LESSON_SAMPLE)
            rf_write_mapped(out, self->samples->pdata[lesson->subject],
                            versions[lesson->is_reference]);
    }
    rf_write_items(out, self->revised);
    const uint64_t counts[] = {self->last_sample, self->last_relearning, self->taught_until,
                               self->day,         self->outdated,        self->examples,
                               self->eras,        self->era_rows,        self->open_rows,
                               self->open_start,  self->restarts,        self->revisions,
                               self->unannounced};
    RF_WRITE(out, counts);
}

void rf_timeline_load(rf_timeline *self, rf_reader *in) {
    rf_read_items(in, self->lessons);
    for (size_t position = 0; position < self->lessons->len && !in->failed; position++) {
        const rf_lesson *lesson = rf_lesson_at(self, position);
        if (lesson->kind != RF_LESSON_SAMPLE)
            continue;
        in->failed = lesson->subject > position || lesson->subject < self->samples->len;
        GArray *versions = g_array_new(false, false, sizeof(uint32_t));
        rf_read_items(in, versions);
        if (!in->failed)
            g_ptr_array_set_size(self->samples, (int)lesson->subject);
        g_ptr_array_add(self->samples, versions);
    }
    rf_read_items(in, self->revised);
    uint32_t *const narrow[] = {&self->last_sample, &self->last_relearning, &self->taught_until,
                                &self->day};
    for (size_t i = 0; i < G_N_ELEMENTS(narrow); i++)
        *narrow[i] = rf_read_count(in, 0);
    size_t *const wide[] = {&self->outdated, &self->examples,  &self->eras,
                            &self->era_rows, &self->open_rows, &self->open_start};
    for (size_t i = 0; i < G_N_ELEMENTS(wide); i++)
        *wide[i] = rf_read_count(in, 0);
    RF_READ(in, self->restarts);
    RF_READ(in, self->revisions);
    self->unannounced = rf_read_count(in, 0);
}
