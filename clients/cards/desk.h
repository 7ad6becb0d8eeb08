/* One labeler's sitting: the module in front of them, and the answers that they can take back. */
#pragma once

#include "clients/connection/connection.h"

typedef enum { RF_NOTICE_PLAIN, RF_NOTICE_DONE, RF_NOTICE_FAILED } rf_notice_kind;

typedef struct {
    rf_connection *connection;
    char *labeler;
    const char *nearby; /* as for rf_card */
    json_t *status;     /* the latest `status` reply */
    json_t *asked;      /* the latest `ask` reply */
    json_t *query;      /* the one that is shown, or NULL */
    json_t *card;       /* its module, as from rf_card */
    json_t *answered;   /* queries, oldest first, each with its `label` unless it was skipped */
    json_t *reopened;   /* queries to show before any new one, the last first */
    char *notice;       /* what the latest action did, or NULL */
    rf_notice_kind notice_kind;
} rf_desk;

/* Borrows the connection and `nearby`, and draws the first query. */
rf_desk *rf_desk_new(rf_connection *connection, const char *labeler, const char *nearby,
                     GError **error);
void rf_desk_free(rf_desk *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_desk, rf_desk_free)

/* These leave their outcome, a failure too, in the notice. A NULL class skips the module. */
void rf_desk_answer(rf_desk *self, const char *class_name);
void rf_desk_undo(rf_desk *self);

/* Shows this query, which it takes, or for NULL the next one. */
void rf_desk_show(rf_desk *self, json_t *query);

/* Reads the status and the shown module afresh. With none shown, or one that has been labelled
 * meanwhile, it asks for another. */
void rf_desk_refresh(rf_desk *self);

void rf_desk_notify(rf_desk *self, rf_notice_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Why there is no query, in words. */
const char *rf_desk_why_idle(const rf_desk *self);

/* Gives the leases back, and shows no module until it is refreshed. */
bool rf_desk_release(rf_desk *self, GError **error);
