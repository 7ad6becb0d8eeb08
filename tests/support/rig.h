/* An engine with a clock and a list of records, spoken to through msgpack frames. */
#pragma once

#include <criterion/criterion.h>

#include "engine/project/engine.h"

typedef struct {
    rf_engine *engine;
    int64_t now_ms;
    GPtrArray *records;
    GBytes *snapshot;
    json_t *reply; /* the latest */
    bool wrote;    /* whether the latest request left a record */
    bool lossy;    /* how the next requests arrive */
} rf_rig;

rf_rig *rf_rig_new(void);
void rf_rig_free(rf_rig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_rig, rf_rig_free)

/* Parses JSON that is written with single quotes. */
json_t *rf_parse(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These return the reply, which is valid until the next request. */
json_t *rf_rig_send(rf_rig *self, const json_t *request);
json_t *rf_rig_send_frame(rf_rig *self, const void *frame, size_t length);

/* Sends a request in the notation of rf_parse, which must be granted. */
json_t *rf_rig_call(rf_rig *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sends one that must be refused with this code and these words, and change nothing. */
void rf_rig_refuses(rf_rig *self, const char *request, const char *code, const char *words);

/* Sends one whose reply must hold `expected`: maps may have more keys, and all else is equal. */
void rf_rig_expect(rf_rig *self, const char *request, const char *expected);

/* Keeps a snapshot, if the engine offers one. */
void rf_rig_snapshot(rf_rig *self);

/* Leaves the image as the only record. */
void rf_rig_compact(rf_rig *self);

/* Replaces the engine with one that has recalled the records and been offered the snapshot. */
void rf_rig_restart(rf_rig *self);

/* A project with the numeric column `x` as its size, and modules m0, m1, ... with x = 1, 2, ... */
rf_rig *rf_rig_with_pool(size_t modules);

void rf_assert_holds(const json_t *actual, const json_t *expected);
