/* One labeler's sitting: the module in front of them, and the answers that they can take back.
 *
 * An answer is all that a labeler says of one version: {id, version} with a `label` and perhaps a
 * `note`, or with `skip`: true, or with neither, which withdraws what they had said. Every change
 * goes from one answer to another, so undoing it is giving the earlier one again. */
#pragma once

#include "clients/cards/card.h"

typedef enum {
    RF_NOTICE_PLAIN,
    RF_NOTICE_DONE,
    RF_NOTICE_HELD,   /* the labeler must learn some news first, and then answer again */
    RF_NOTICE_UNSURE, /* the engine has not answered yet */
    RF_NOTICE_FAILED,
} rf_notice_kind;

typedef struct {
    rf_cards *cards;
    char *labeler;
    bool is_open;     /* whether it draws queries */
    json_t *status;   /* the latest `status` reply */
    json_t *asked;    /* the latest `ask` reply */
    json_t *query;    /* the one that is shown, or NULL */
    json_t *card;     /* its module, as from rf_card */
    json_t *changes;  /* oldest first: {from, to, said, size}, and the `query` if it answered one */
    json_t *pending;  /* a change that the engine may or may not have made, or NULL */
    json_t *told;     /* [id, news] by which an answer was last held back, or NULL */
    json_t *reopened; /* queries to show before any new one, the last first */
    char *notice;     /* what the latest action did, or NULL */
    rf_notice_kind notice_kind;
} rf_desk;

/* Borrows `cards`. It draws no query until it is refreshed. */
rf_desk *rf_desk_new(rf_cards *cards, const char *labeler);
void rf_desk_free(rf_desk *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_desk, rf_desk_free)

/* Reads the status and the shown module afresh. With none shown, or one that has been labelled
 * meanwhile, it asks for another. A failure is in the notice too. */
bool rf_desk_refresh(rf_desk *self, GError **error);

/* Where choosing a query takes long and hardly depends on the last answer, it leases the next one
 * already. Call it once the shown one is on the screen. */
void rf_desk_look_ahead(rf_desk *self);

/* The next four leave their outcome, a failure too, in the notice. While a change is pending, they
 * only send that again. */
void rf_desk_settle(rf_desk *self);

/* Takes the answer. If it has the `news` of the card that was read, a label is held back when
 * there is other news by now. */
void rf_desk_answer(rf_desk *self, json_t *answer);
void rf_desk_undo(rf_desk *self);
void rf_desk_bring_back_skipped(rf_desk *self);

void rf_desk_notify(rf_desk *self, rf_notice_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

typedef struct {
    long long labelled, skipped;
    long long lines; /* the sizes of the modules that were labelled */
} rf_sitting_sum;

rf_sitting_sum rf_desk_sum(const rf_desk *self);

/* Whether it shows no query because this labeler has skipped those that are free. */
bool rf_desk_has_only_skipped(const rf_desk *self);

/* Why there is no query, in words that the caller frees. */
char *rf_desk_why_idle(const rf_desk *self);

/* Gives the leases back, and shows no module until it is refreshed. */
bool rf_desk_release(rf_desk *self, GError **error);
