/* The lessons that the models learn, in order, and which of them have changed since.
 *
 * Models are a function of the timeline. A correction changes a lesson in place, and whatever was
 * learned from there on must be learned again. */
#pragma once

#include "proto/names.h"

typedef enum {
    RF_LESSON_EXAMPLE,
    RF_LESSON_SURVEY,
    RF_LESSON_NOTHING, /* a withdrawn example, or only the end of an era */
    RF_LESSON_OUTCOME, /* an era of its own, which leaves the open one open */
} rf_lesson_kind;

typedef struct {
    uint32_t subject; /* an example's version, or a survey's or forecast's number */
    uint8_t kind;
    bool is_reference, closes_era;
} rf_lesson;

/* A point in the timeline, as it stood at some moment. */
typedef struct {
    uint64_t restarts, revisions, position;
} rf_bookmark;

/* Read the fields freely. Only facts change them. */
typedef struct {
    GArray *lessons;
    GPtrArray *surveys;   /* each a GArray of versions */
    uint32_t last_survey; /* its place among the lessons, or RF_NONE */
    size_t examples, eras, era_rows;
    size_t open_rows, open_start;
    uint64_t restarts, revisions;
    GArray *revised; /* bookmarks of the revisions that no later one reaches behind */
    /* The first lesson that has come or changed since events last told of the models, or RF_NONE */
    uint32_t unannounced;
} rf_timeline;

rf_timeline *rf_timeline_new(void);
void rf_timeline_free(rf_timeline *self);

static inline rf_lesson *rf_lesson_at(const rf_timeline *self, size_t position) {
    return &g_array_index(self->lessons, rf_lesson, position);
}

/* These two return the lesson's position. The survey's array is taken. */
uint32_t rf_timeline_add_example(rf_timeline *self, uint32_t version, bool is_reference);
uint32_t rf_timeline_add_survey(rf_timeline *self, GArray *versions, bool is_reference);

uint32_t rf_timeline_add_outcome(rf_timeline *self, uint32_t forecast);
void rf_timeline_withdraw_outcome(rf_timeline *self, uint32_t position);

/* The era that held it stays as it was closed. */
void rf_timeline_withdraw(rf_timeline *self, uint32_t position);

/* Closes the open era if it holds at least `least_rows`, and any at all. */
void rf_timeline_close_era(rf_timeline *self, size_t least_rows);

/* Notes that a lesson has changed. RF_NONE is ignored. */
void rf_timeline_revise(rf_timeline *self, uint32_t position);

/* Notes that the schema or the learners have changed, so that nothing learned holds. */
void rf_timeline_restart(rf_timeline *self);

rf_bookmark rf_timeline_bookmark(const rf_timeline *self, size_t position);

/* Whether all lessons before the bookmark are as they were when it was made. */
bool rf_timeline_holds(const rf_timeline *self, rf_bookmark bookmark);
