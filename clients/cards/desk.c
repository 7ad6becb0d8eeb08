#include "clients/cards/desk.h"

#include "clients/cards/card.h"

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

/* Sends a request, which it takes, about one query's module. */
static bool send_about(rf_desk *self, const json_t *query, json_t *request, GError **error) {
    json_object_set_new(request, "ids", json_pack("[O]", json_object_get(query, "id")));
    g_autoptr(json_t) reply = rf_connection_call(self->connection, request, NULL, error);
    return reply != NULL;
}

static bool draw_query(rf_desk *self, GError **error) {
    self->query = pop(self->reopened);
    if (self->query)
        return true;
    replace(&self->asked,
            rf_connection_call(self->connection, new_request(self, "ask"), NULL, error));
    self->query = json_incref(json_array_get(json_object_get(self->asked, "queries"), 0));
    return self->asked != NULL;
}

static bool load(rf_desk *self, GError **error) {
    replace(&self->card, NULL);
    if (!self->query && !draw_query(self, error))
        return false;
    if (self->query &&
        !(self->card = rf_card(self->connection, self->query, self->nearby, error))) {
        replace(&self->query, NULL);
        return false;
    }
    json_t *status =
        rf_connection_call(self->connection, json_pack("{ss}", "op", "status"), NULL, error);
    if (status)
        replace(&self->status, status);
    return status != NULL;
}

rf_desk *rf_desk_new(rf_connection *connection, const char *labeler, const char *nearby,
                     GError **error) {
    g_autoptr(rf_desk) self = g_new(rf_desk, 1);
    *self = (rf_desk){connection, g_strdup(labeler), nearby, .answered = json_array(),
                      .reopened = json_array()};
    return load(self, error) ? g_steal_pointer(&self) : NULL;
}

void rf_desk_free(rf_desk *self) {
    if (!self)
        return;
    json_decref(self->status);
    json_decref(self->asked);
    json_decref(self->query);
    json_decref(self->card);
    json_decref(self->answered);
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

void rf_desk_show(rf_desk *self, json_t *query) {
    replace(&self->query, query);
    g_autoptr(GError) error = NULL;
    if (!load(self, &error))
        rf_desk_notify(self, RF_NOTICE_FAILED, "%s", error->message);
}

void rf_desk_refresh(rf_desk *self) {
    if (self->notice_kind == RF_NOTICE_FAILED)
        g_clear_pointer(&self->notice, g_free);
    rf_desk_show(self, json_incref(self->query));
    if (rf_string_at(self->card, "label"))
        rf_desk_show(self, NULL);
}

static void confirm(rf_desk *self, const char *class_name) {
    const char *id = rf_string_at(self->query, "id");
    double risk = rf_number_at(self->card, "risk");
    if (!class_name)
        rf_desk_notify(self, RF_NOTICE_PLAIN, "Skipped %s", id);
    else if (isnan(risk))
        rf_desk_notify(self, RF_NOTICE_DONE, "%s: %s", class_name, id);
    else
        rf_desk_notify(self, RF_NOTICE_DONE, "%s (the model said %.0f%% %s): %s", class_name,
                       100 * risk, rf_string_at(self->card, "target"), id);
}

void rf_desk_answer(rf_desk *self, const char *class_name) {
    if (!self->query)
        return;
    json_t *request = new_request(self, class_name ? "label" : "skip");
    if (class_name)
        json_object_update_new(request, json_pack("{s[s] s[O]}", "labels", class_name, "versions",
                                                  json_object_get(self->query, "version")));
    g_autoptr(GError) error = NULL;
    if (send_about(self, self->query, request, &error)) {
        json_object_set_new(self->query, "label", json_pack("s?", class_name));
        json_array_append(self->answered, self->query);
        confirm(self, class_name);
    } else {
        rf_desk_notify(self, RF_NOTICE_FAILED, "Not saved: %s", error->message);
    }
    /* The module stays for another try, unless the engine no longer knows it. */
    if (!error || error->code == RF_ERROR_UNKNOWN)
        rf_desk_show(self, NULL);
}

void rf_desk_undo(rf_desk *self) {
    const json_t *latest = last_of(self->answered);
    if (!latest) {
        rf_desk_notify(self, RF_NOTICE_PLAIN, "Nothing to undo in this sitting.");
        return;
    }
    g_autoptr(GError) error = NULL;
    if (!send_about(self, latest, new_request(self, "undo"), &error)) {
        rf_desk_notify(self, RF_NOTICE_FAILED, "Not undone: %s", error->message);
        if (error->code != RF_ERROR_AWAY)
            json_decref(pop(self->answered));
        return;
    }
    const char *label = rf_string_at(latest, "label");
    rf_desk_notify(self, RF_NOTICE_PLAIN, "Undid %s: %s", label ? label : "the skip",
                   rf_string_at(latest, "id"));
    if (self->query)
        json_array_append(self->reopened, self->query);
    rf_desk_show(self, pop(self->answered));
}

const char *rf_desk_why_idle(const rf_desk *self) {
    if (!self->asked || json_array_size(json_object_get(self->asked, "queries")))
        return "Waiting for the engine.";
    if (rf_integer_at(self->status, "rows") == 0)
        return "There are no modules yet. `riffle scan` or `riffle feed FILE` brings some in.";
    if (rf_integer_at(self->asked, "pool") == 0)
        return "No module is left to label. `riffle report` shows how well the model does.";
    if (rf_integer_at(self->asked, "leased") > 0)
        return "The modules that are left are leased to others. One that comes back appears here.";
    return "You have skipped all the modules that are left.";
}

bool rf_desk_release(rf_desk *self, GError **error) {
    replace(&self->query, NULL);
    replace(&self->card, NULL);
    json_array_clear(self->reopened);
    g_autoptr(json_t) reply =
        rf_connection_call(self->connection, new_request(self, "release"), NULL, error);
    return reply != NULL;
}
