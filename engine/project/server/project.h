/* An engine kept in step with a directory's store. Requests are handled in groups, each under the
 * directory's lock and in one commit, so any number of processes can share a project. */
#pragma once

#include "engine/project/server/access.h"
#include "proto/wire/codec.h"

typedef struct rf_project rf_project;

/* A request on its way through a group. */
typedef struct {
    rf_message *message;
    rf_request *request; /* NULL if it was refused before it reached the engine */
    json_t *reply;       /* final only when the group has been committed */
    bool feeds;          /* it comes from a feed, whose refusals the project keeps */
    bool lacks_mode;     /* it has taken effect, and its reply waits for the models */
    bool is_stored;      /* that effect is on disk, so nothing can refuse it any more */
} rf_exchange;

/* Decodes the exchange's message, and refuses what the caller may not ask. */
void rf_exchange_admit(rf_exchange *self, rf_caller caller, bool lossy);
void rf_exchange_refuse(rf_exchange *self, const GError *error);
void rf_exchange_clear(rf_exchange *self);

/* For a directory that holds a project. Touches no file. */
rf_project *rf_project_new(const char *directory);
void rf_project_free(rf_project *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_project, rf_project_free)

/* Starts a group: takes the lock, and catches up with the store. */
bool rf_project_begin(rf_project *self, GError **error);

/* Borrows the exchange until the group is committed. False, only in a project that learns in
 * steps, says that the exchange waits for the models: hand it in again after that commit. */
bool rf_project_handle(rf_project *self, rf_exchange *exchange);

/* Leaves all long learning to `learn`. Call it before the first group. */
void rf_project_learn_in_steps(rf_project *self);

/* Between groups, learns what an exchange waits for, or with NULL what `tidy` needs. It stops at
 * that monotonic time, and returns whether more is left. */
bool rf_project_learn(rf_project *self, const rf_exchange *exchange, gint64 until_us);

/* Ends the group, lets go of the lock, and returns the array of its events. If the store fails it
 * returns NULL: what would have written is refused, and the rest is answered anew from the store.
 * Puts in a flood are learned while they go to disk. */
json_t *rf_project_commit(rf_project *self);

/* The same in two steps, between which the next group is handled while this one goes to disk. The
 * lock is kept for that group. After a failure both have their replies; handle no more, and commit.
 */
void rf_project_start_commit(rf_project *self);
json_t *rf_project_finish_commit(rf_project *self);

/* For when idle, or closing: does the learning that was put off, and saves a snapshot and
 * compacts the store if those are due. Returns an array of events, or NULL. Nothing is lost if it
 * fails. */
json_t *rf_project_tidy(rf_project *self);

/* Gives an error of the store its code in RF_ERROR, and says what to do about it. Returns false. */
bool rf_project_explain(GError **error);
