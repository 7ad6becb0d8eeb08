/* What the outcomes so far say of the forecasts: a test that may be looked at after each one. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/evaluation/hits.h"

typedef enum {
    RF_TRACK_UNDECIDED, /* the mode stays */
    RF_TRACK_PROVEN,    /* to management */
    RF_TRACK_TURNED,    /* back to commissioning */
} rf_track_ruling;

typedef struct rf_track_record rf_track_record;

rf_track_record *rf_track_record_new(void);
void rf_track_record_free(rf_track_record *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_track_record, rf_track_record_free)

/* Weighs one outcome. `is_trusted` says whether the project is in management, on any grounds. */
rf_track_ruling rf_track_record_weigh(rf_track_record *self, const rf_hits *hits, bool is_trusted);

/* Whether outcomes have proved the forecasts, and have not turned since. */
bool rf_track_record_is_proven(const rf_track_record *self);

/* Voids the proof and starts afresh, as when the evidence has lapsed. */
void rf_track_record_restart(rf_track_record *self);

/* From 0 to 1: how near the proof is. */
double rf_track_record_progress(const rf_track_record *self);

/* From 0 to 1: how near the alarm is. */
double rf_track_record_doubt(const rf_track_record *self);

/* The grounds of the latest ruling that changed the mode, in plain words. The caller frees them. */
char *rf_track_record_reason(const rf_track_record *self);

/* Where the evidence stands, or NULL if no outcome has brought any. The caller frees it. */
char *rf_track_record_summary(const rf_track_record *self);

void rf_track_record_save(const rf_track_record *self, rf_writer *out);
void rf_track_record_load(rf_track_record *self, rf_reader *in);
