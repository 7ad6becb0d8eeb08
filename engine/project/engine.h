/* The core: a project's state, as a function of the requests that it is given.
 *
 * It does no I/O. A request comes with the time, and leaves a reply, events to publish and a record
 * of facts to store. Recalling the records in order restores the state exactly. */
#pragma once

#include "proto/request.h"

typedef struct rf_engine rf_engine;

typedef struct {
    json_t *reply;
    json_t *events;  /* an array; each has its `topic` and `number` */
    GBytes *record;  /* NULL if nothing changed; must be durable before reply or events leave */
    bool lacks_mode; /* see rf_engine_learn_in_steps */
} rf_response;

void rf_response_clear(rf_response *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_response, rf_response_clear)

rf_engine *rf_engine_new(void);
void rf_engine_free(rf_engine *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_engine, rf_engine_free)

/* The request must fit its entry in RF_OPERATIONS. A refused one changes nothing. If the record
 * cannot be stored, the engine is ahead of the store: free it, and recall into a new one. */
rf_response rf_engine_handle(rf_engine *self, const rf_request *request, int64_t now_ms);

/* From now on a request leaves the relearning that it causes, and the events that tell of it, for
 * later. The caller hands in only requests that the engine is ready for, and takes steps for the
 * others. A response that lacks its mode is completed by `add_mode`, once it is ready for NULL. */
void rf_engine_learn_in_steps(rf_engine *self);

/* Whether the models that the request needs have little or nothing to learn. Here and in `step`,
 * NULL stands for a request that needs the deciding learner. */
bool rf_engine_is_ready(rf_engine *self, const rf_request *request);

/* Learns a little of what the request needs, and returns whether more is left. */
bool rf_engine_step(rf_engine *self, const rf_request *request);

rf_response rf_engine_add_mode(rf_engine *self, const json_t *reply, int64_t now_ms);

/* Learns what puts in a flood have brought, unless that means learning anything again. Returns
 * whether there are now events to settle. */
bool rf_engine_learn_flood(rf_engine *self);

/* A put that amends learned rows leaves the relearning for later, as more such puts tend to follow.
 * Any other request does it first. Call this when idle, so that its events are not held up. The
 * response has no reply. */
rf_response rf_engine_settle(rf_engine *self, int64_t now_ms);

/* Whether modules have waited too long for an extractor. Settling then completes them. */
bool rf_engine_is_overdue(const rf_engine *self, int64_t now_ms);

/* Keeps for the admin that a feed's message was refused, by the engine or before it. `feed` is NULL
 * if it named none. The response has no reply. */
rf_response rf_engine_note_refusal(rf_engine *self, const char *feed, const json_t *refusal,
                                   int64_t now_ms);

/* Applies the next stored record, at any time, without learning. After a failure, free the engine.
 */
bool rf_engine_recall(rf_engine *self, const void *record, size_t length, GError **error);

/* How many times more its records cost than an image would; 0 while they are too few to matter. */
double rf_engine_wear(const rf_engine *self);

/* Drops what no longer matters, and returns the image: the next record, which makes all earlier
 * ones needless. No risk, score, label or mode changes, and snapshots stay good. After NULL, or if
 * the image cannot be stored, free the engine. */
GBytes *rf_engine_compact(rf_engine *self, int64_t now_ms);

/* A snapshot of the models, if enough has been learned since the last to be worth storing; else
 * NULL. It is only a cache. Store it after the records made so far, and in place of the last. */
GBytes *rf_engine_snapshot(rf_engine *self);

/* Offers a snapshot, after recalling the records. One that does not fit them is ignored. */
void rf_engine_restore(rf_engine *self, GBytes *snapshot);

/* Whether the models, as the restored snapshot gives them, equal those learned from the facts. */
bool rf_engine_snapshot_matches(rf_engine *self);
