#include "clients/cards/desk.h"

#include "clients/cards/wording.h"
#include "proto/limits.h"

enum { LARGE_POOL = 50000 };

static void replace(json_t **slot, json_t *taken) {
    json_decref(*slot);
    *slot = taken;
}

static json_t *last_of(const json_t *stack) {
    return json_array_get(stack, json_array_size(stack) - 1);
}

static json_t *pop(json_t *stack) {
    json_t *last = json_incref(last_of(stack));
    json_array_remove(stack, json_array_size(stack) - 1);
    return last;
}

static json_t *new_request(const rf_desk *self, const char *op) {
    return json_pack("{ss ss}", "op", op, "labeler", self->labeler);
}

static bool send_request(rf_desk *self, json_t *request, GError **error) {
    return rf_connection_send(self->cards->connection, request, NULL, error);
}

rf_desk *rf_desk_new(rf_cards *cards, const char *labeler) {
    rf_desk *self = g_new(rf_desk, 1);
    *self = (rf_desk){cards, g_strdup(labeler), .changes = json_array(), .reopened = json_array()};
    return self;
}

void rf_desk_free(rf_desk *self) {
    if (!self)
        return;
    json_decref(self->status);
    json_decref(self->asked);
    json_decref(self->query);
    json_decref(self->card);
    json_decref(self->changes);
    json_decref(self->pending);
    json_decref(self->told);
    json_decref(self->reopened);
    g_free(self->notice);
    g_free(self->labeler);
    g_free(self);
}

void rf_desk_notify(rf_desk *self, rf_notice_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(self->notice);
    self->notice = g_strdup_vprintf(format, arguments);
    self->notice_kind = kind;
    va_end(arguments);
}

/* Takes the query, which may be NULL. */
static bool show(rf_desk *self, json_t *query, GError **error) {
    replace(&self->card, query ? rf_card(self->cards, query, self->labeler, error) : NULL);
    replace(&self->query, self->card ? json_incref(query) : NULL);
    bool failed = query && !self->card;
    json_decref(query);
    return !failed;
}

static bool needs_query(const rf_desk *self) {
    return self->is_open && (!self->card || rf_string_at(self->card, "label"));
}

static bool draw_query(rf_desk *self, GError **error) {
    while (needs_query(self) && json_array_size(self->reopened))
        if (!show(self, pop(self->reopened), error))
            return false;
    if (!needs_query(self))
        return true;
    replace(&self->asked, rf_cards_call(self->cards, new_request(self, "ask"), error));
    json_t *query = json_array_get(rf_field_at(self->asked, "queries"), 0);
    return show(self, json_incref(query), error) && self->asked;
}

static bool read_status(rf_desk *self, GError **error) {
    json_t *status = rf_cards_call(self->cards, json_pack("{ss}", "op", "status"), error);
    if (status)
        replace(&self->status, status);
    return status != NULL;
}

bool rf_desk_refresh(rf_desk *self, GError **error) {
    self->is_open = true;
    if (self->pending) {
        rf_desk_settle(self);
        return true;
    }
    if (self->notice_kind == RF_NOTICE_FAILED)
        g_clear_pointer(&self->notice, g_free);
    g_autoptr(GError) cause = NULL;
    if (show(self, json_incref(self->query), &cause) && draw_query(self, &cause) &&
        read_status(self, &cause))
        return true;
    rf_desk_notify(self, RF_NOTICE_FAILED, "%s", cause->message);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

void rf_desk_look_ahead(rf_desk *self) {
    if (!self->query || self->pending || rf_integer_at(self->status, "pool") < LARGE_POOL ||
        g_strcmp0(rf_string_at(self->status, "strategy"), "reading") != 0)
        return;
    json_t *request = new_request(self, "ask");
    json_object_set_new(request, "n", json_integer(2));
    send_request(self, request, NULL);
}

static bool is_shown(const rf_desk *self, const json_t *answer) {
    return json_equal(rf_field_at(self->query, "id"), rf_field_at(answer, "id")) &&
           rf_integer_at(self->query, "version") == rf_integer_at(answer, "version");
}

static bool is_skip(const json_t *answer) {
    return json_is_true(rf_optional_field(answer, "skip"));
}

static bool is_withdrawal(const json_t *answer) {
    return !is_skip(answer) && !rf_optional_string(answer, "label");
}

/* Sending it twice does no harm. */
static bool send_answer(rf_desk *self, const json_t *answer, bool is_first, GError **error) {
    const char *label = rf_optional_string(answer, "label");
    json_t *request = new_request(self, label ? "label" : is_skip(answer) ? "skip" : "undo");
    json_object_set_new(request, "ids", json_pack("[O]", rf_field_at(answer, "id")));
    if (label || !is_skip(answer))
        json_object_set_new(request, "versions", json_pack("[O]", rf_field_at(answer, "version")));
    const char *note = rf_optional_string(answer, "note");
    if (label)
        json_object_update_new(request, json_pack("{s[s] s[s] sb}", "labels", label, "notes",
                                                  note ? note : "", "first", is_first));
    return send_request(self, request, error);
}

/* What the labeler had said of the card's version, before `answer`. */
static json_t *answer_before(const json_t *card, const json_t *answer) {
    const json_t *own = rf_optional_field(card, "own");
    return json_pack("{sO sO ss* ss* sb}", "id", rf_field_at(card, "id"), "version",
                     rf_field_at(card, "version"), "label", rf_string_at(own, "label"), "note",
                     rf_string_at(own, "note"), "skip", !own && is_withdrawal(answer));
}

/* Whether there was news that the labeler had neither read on the card nor been told since. */
static bool tell_news(rf_desk *self, const json_t *answer, json_t *news) {
    const json_t *read = rf_optional_field(answer, "news");
    g_autoptr(json_t) telling = json_pack("[OO]", rf_field_at(answer, "id"), news);
    if (!read || !json_string_length(news) || json_equal(read, news) ||
        json_equal(telling, self->told))
        return false;
    replace(&self->told, g_steal_pointer(&telling));
    rf_desk_notify(self, RF_NOTICE_HELD, "Not saved yet. Answer again to save it. %s",
                   json_string_value(news));
    if (is_shown(self, answer))
        json_object_set(self->card, "news", news);
    return true;
}

/* Notes in the change what it starts from, unless there is news that holds it back. */
static bool prepare(rf_desk *self, json_t *change, GError **error) {
    const json_t *answer = rf_field_at(change, "to");
    g_autoptr(json_t) card = rf_card_facts(self->cards, answer, self->labeler, error);
    if (!card)
        return false;
    const char *label = rf_optional_string(answer, "label");
    if (label && tell_news(self, answer, rf_field_at(card, "news")))
        return false;
    const char *said = is_skip(answer) ? "skipped" : "withdrawn";
    if (label)
        said = rf_string_at(rf_wording_class(card, label), "said");
    json_object_set_new(change, "is_first",
                        json_boolean(!json_string_length(rf_field_at(card, "news"))));
    json_object_set(change, "size", rf_field_at(card, "size"));
    json_object_update_new(
        change,
        json_pack("{so ss* sO*}", "from", answer_before(card, answer), "said", said, "query",
                  is_shown(self, answer) && !is_withdrawal(answer) ? self->query : NULL));
    return true;
}

static bool send_change(rf_desk *self, const json_t *change, GError **error) {
    return send_answer(self, rf_field_at(change, "to"),
                       json_is_true(rf_optional_field(change, "is_first")), error);
}

/* A colleague may answer between the reading of the card and the sending. The engine then refuses,
 * and a second reading has the news. */
static bool save(rf_desk *self, json_t *change, GError **error) {
    bool is_ready = rf_optional_field(change, "undoes") || rf_optional_field(change, "from");
    if (!is_ready && !prepare(self, change, error))
        return false;
    if (send_change(self, change, error) || !g_error_matches(*error, RF_ERROR, RF_ERROR_CONFLICT))
        return !*error;
    g_clear_error(error);
    return prepare(self, change, error) && send_change(self, change, error);
}

static bool follow_answer(rf_desk *self, json_t *change, GError **error) {
    const json_t *answer = rf_field_at(change, "to");
    json_array_append(self->changes, change);
    rf_desk_notify(self, rf_optional_string(answer, "label") ? RF_NOTICE_DONE : RF_NOTICE_PLAIN,
                   "%s: %s", rf_string_at(change, "said"), rf_string_at(answer, "id"));
    return !rf_optional_field(change, "query") ||
           (show(self, NULL, error) && draw_query(self, error));
}

static bool follow_undo(rf_desk *self, GError **error) {
    g_autoptr(json_t) undone = pop(self->changes);
    json_t *query = rf_optional_field(undone, "query");
    rf_desk_notify(self, RF_NOTICE_PLAIN, "Undid “%s”: %s", rf_string_at(undone, "said"),
                   rf_string_at(rf_field_at(undone, "to"), "id"));
    if (!query || !self->is_open)
        return true;
    if (self->query)
        json_array_append(self->reopened, self->query);
    return show(self, json_incref(query), error);
}

/* Taking an answer back leases the module again, which suits only someone who is being asked. */
static void follow(rf_desk *self, json_t *change) {
    g_autoptr(GError) error = NULL;
    bool followed = rf_optional_field(change, "undoes") ? follow_undo(self, &error)
                                                        : follow_answer(self, change, &error);
    if (followed && !self->is_open && is_withdrawal(rf_field_at(change, "to")))
        followed = rf_desk_release(self, &error);
    if (followed)
        read_status(self, NULL);
    else
        rf_desk_notify(self, RF_NOTICE_FAILED, "Saved, but then: %s", error->message);
}

void rf_desk_settle(rf_desk *self) {
    g_autoptr(json_t) change = g_steal_pointer(&self->pending);
    if (!change)
        return;
    bool undoes = rf_optional_field(change, "undoes");
    g_autoptr(GError) error = NULL;
    if (save(self, change, &error)) {
        follow(self, change);
    } else if (g_error_matches(error, RF_ERROR, RF_ERROR_AWAY)) {
        self->pending = g_steal_pointer(&change);
        rf_desk_notify(self, RF_NOTICE_UNSURE,
                       "Not known yet whether that was saved. Waiting for the engine.");
    } else if (error) {
        rf_desk_notify(self, RF_NOTICE_FAILED, "Not %s: %s", undoes ? "undone" : "saved",
                       error->message);
        if (undoes)
            json_decref(pop(self->changes));
        /* The module stays for another try, unless the engine no longer knows it. */
        else if (error->code == RF_ERROR_UNKNOWN && is_shown(self, rf_field_at(change, "to")))
            show(self, NULL, NULL);
    }
}

void rf_desk_answer(rf_desk *self, json_t *answer) {
    if (!self->pending)
        self->pending = json_pack("{sO}", "to", answer);
    json_decref(answer);
    rf_desk_settle(self);
}

void rf_desk_undo(rf_desk *self) {
    json_t *before = rf_field_at(last_of(self->changes), "from");
    if (!self->pending && !before)
        rf_desk_notify(self, RF_NOTICE_PLAIN, "Nothing to undo in this sitting.");
    else if (!self->pending)
        self->pending = json_pack("{sO sb}", "to", before, "undoes", true);
    rf_desk_settle(self);
}

static bool withdraw_skips(rf_desk *self, GError **error) {
    json_t *request =
        json_pack("{ss ss si}", "op", "labels", "by", self->labeler, "n", RF_MAX_RANKED);
    g_autoptr(json_t) reply = rf_cards_call(self->cards, request, error);
    const json_t *skips = rf_field_at(reply, "skips");
    for (size_t s = 0; s < json_array_size(skips); s++)
        if (!send_answer(self, json_array_get(skips, s), false, error))
            return false;
    if (reply)
        rf_desk_notify(self, RF_NOTICE_PLAIN, "Brought back the %zu that you had skipped.",
                       json_array_size(skips));
    return reply && rf_desk_release(self, error);
}

void rf_desk_bring_back_skipped(rf_desk *self) {
    g_autoptr(GError) error = NULL;
    if (self->pending || withdraw_skips(self, &error))
        rf_desk_refresh(self, NULL);
    else
        rf_desk_notify(self, RF_NOTICE_FAILED, "%s", error->message);
}

rf_sitting_sum rf_desk_sum(const rf_desk *self) {
    rf_sitting_sum sum = {0};
    for (size_t c = 0; c < json_array_size(self->changes); c++) {
        const json_t *change = json_array_get(self->changes, c);
        const json_t *answer = rf_field_at(change, "to");
        bool is_new = rf_optional_string(answer, "label") &&
                      !rf_optional_string(rf_field_at(change, "from"), "label");
        sum.labelled += is_new;
        sum.skipped += is_skip(answer);
        sum.lines += is_new ? llround(json_number_value(rf_field_at(change, "size"))) : 0;
    }
    return sum;
}

bool rf_desk_has_only_skipped(const rf_desk *self) {
    return self->is_open && !self->card &&
           rf_integer_at(self->asked, "pool") > rf_integer_at(self->asked, "leased");
}

char *rf_desk_why_idle(const rf_desk *self) {
    const char *options = self->cards->options;
    if (!self->asked || json_array_size(rf_field_at(self->asked, "queries")))
        return g_strdup("Waiting for the engine.");
    if (rf_integer_at(self->status, "rows") == 0)
        return g_strdup_printf(
            "There are no modules yet. `riffle scan%s` or `riffle feed FILE%s` brings some in.",
            options, options);
    if (rf_integer_at(self->asked, "pool") == 0)
        return g_strdup_printf(
            "No module is left to label. `riffle report%s` shows how well the model does.",
            options);
    if (rf_integer_at(self->asked, "leased") > 0)
        return g_strdup("The modules that are left are leased to others, or skipped. One that "
                        "comes back appears here.");
    return g_strdup("You have skipped all the modules that are left.");
}

bool rf_desk_release(rf_desk *self, GError **error) {
    self->is_open = false;
    show(self, NULL, NULL);
    json_array_clear(self->reopened);
    return send_request(self, new_request(self, "release"), error);
}
