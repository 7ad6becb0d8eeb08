#include "engine/project/ledger/timeline.h"

rf_timeline *rf_timeline_new(void) {
    rf_timeline *self = g_new0(rf_timeline, 1);
    self->lessons = g_array_new(false, false, sizeof(rf_lesson));
    self->surveys = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->revised = g_array_new(false, false, sizeof(rf_bookmark));
    self->last_survey = self->unannounced = RF_NONE;
    self->era_rows = 1;
    return self;
}

void rf_timeline_free(rf_timeline *self) {
    if (!self)
        return;
    g_array_unref(self->lessons);
    g_ptr_array_unref(self->surveys);
    g_array_unref(self->revised);
    g_free(self);
}

static uint32_t append(rf_timeline *self, rf_lesson lesson) {
    uint32_t position = self->lessons->len;
    g_array_append_val(self->lessons, lesson);
    if (lesson.kind != RF_LESSON_SURVEY)
        self->unannounced = MIN(self->unannounced, position);
    if (lesson.closes_era) {
        self->eras++;
        self->open_rows = 0;
        self->open_start = position + 1;
    }
    return position;
}

uint32_t rf_timeline_add_example(rf_timeline *self, uint32_t version, bool is_reference) {
    self->examples++;
    bool closes_era = ++self->open_rows >= self->era_rows;
    return append(self, (rf_lesson){version, RF_LESSON_EXAMPLE, is_reference, closes_era});
}

uint32_t rf_timeline_add_survey(rf_timeline *self, GArray *versions, bool is_reference) {
    rf_lesson lesson = {self->surveys->len, RF_LESSON_SURVEY, is_reference, false};
    g_ptr_array_add(self->surveys, versions);
    return self->last_survey = append(self, lesson);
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
