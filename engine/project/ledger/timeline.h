/* The lessons that the models learn, in order, and which of them have changed since.
 *
 * Models are a function of the timeline. A correction changes a lesson in place, and whatever was
 * learned from there on must be learned again. Nothing else changes the past: a lesson reads cells
 * as they were when it was added, and what comes later teaches through a relearning. Positions
 * never change. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "proto/schema.h"

typedef enum {
    RF_LESSON_EXAMPLE,
    RF_LESSON_SAMPLE,
    RF_LESSON_NOTHING,    /* a withdrawn example, or only the end of an era */
    RF_LESSON_OUTCOME,    /* an era of its own, which leaves the open one open */
    RF_LESSON_DATE,       /* when the measures that follow were true */
    RF_LESSON_RELEARNING, /* the learners start afresh on all closed eras, and no score changes */
} rf_lesson_kind;

#define RF_DAY_MS 86400000.0

/* This is also its stored form. */
typedef struct {
    /* An example's version, the number of a sample, forecast or day, or for a relearning the
     * position at which the open era starts. */
    uint32_t subject;
    uint32_t retired_at; /* the position from which relearnings leave an example out, or RF_NONE */
    float weight;
    rf_class class;
    uint8_t kind;
    bool is_reference : 1, closes_era : 1, fair : 1, repeated : 1, queried : 1;
    uint8_t unused : 3;
} rf_lesson;

/* A point in the timeline, as it stood at some moment. */
typedef struct {
    uint64_t restarts, revisions, position;
} rf_bookmark;

/* Read the fields freely. Only facts change them. */
typedef struct {
    GArray *lessons;
    GPtrArray *samples; /* each a GArray of versions, or NULL once it leaves no trace */
    uint32_t last_sample, last_relearning; /* positions, or RF_NONE */
    uint32_t taught_until;                 /* the position after the last example, outcome or era */
    uint32_t day;                          /* of the last date */
    size_t outdated; /* examples that have gained cells or been retired since the last relearning */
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

/* These two return the lesson's position. The sample's array is taken. */
uint32_t rf_timeline_add_example(rf_timeline *self, rf_lesson example);
uint32_t rf_timeline_add_sample(rf_timeline *self, GArray *versions, bool is_reference);

uint32_t rf_timeline_add_outcome(rf_timeline *self, uint32_t forecast);
void rf_timeline_withdraw_outcome(rf_timeline *self, uint32_t position);

void rf_timeline_add_date(rf_timeline *self, uint32_t day);
void rf_timeline_add_relearning(rf_timeline *self);

/* Whether enough examples are outdated to pay for a relearning. */
bool rf_timeline_is_outdated(const rf_timeline *self);

/* The example stays in the past, and is left out from the next relearning on. */
void rf_timeline_retire(rf_timeline *self, uint32_t position);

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

/* The maps give the new numbers of the local and of the reference versions. `load` fills a new one.
 */
void rf_timeline_save(const rf_timeline *self, const uint32_t *const versions[2], rf_writer *out);
void rf_timeline_load(rf_timeline *self, rf_reader *in);
