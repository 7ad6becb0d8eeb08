#include "clients/web/api.h"

#include "clients/cards/card.h"
#include "clients/cards/desk.h"

/* The page learns from `status` whether the engine is there, so that one gives up sooner. */
enum { BRIEF_MS = 2000, PATIENT_MS = 10000, MOST_DESKS = 256 };

struct rf_api {
    rf_connection *connection;
    GAsyncQueue *turn; /* holds one item while no call is under way: a lock with a time-out */
    const char *first_labeler;
    unsigned visitors;
    GHashTable *desks; /* by labeler */
};

rf_api *rf_api_new(rf_connection *connection, const char *labeler) {
    rf_api *self = g_new(rf_api, 1);
    *self = (rf_api){
        connection, g_async_queue_new(), labeler, 0,
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)rf_desk_free)};
    g_async_queue_push(self->turn, self);
    return self;
}

void rf_api_free(rf_api *self) {
    if (!self)
        return;
    rf_connection_set_patience(self->connection, BRIEF_MS);
    g_autoptr(GList) desks = g_hash_table_get_values(self->desks);
    for (const GList *at = desks; at; at = at->next) {
        rf_desk *desk = at->data;
        if (desk->query && !rf_desk_release(desk, NULL))
            break;
    }
    g_hash_table_unref(self->desks);
    g_async_queue_unref(self->turn);
    g_free(self);
}

static json_t *pass_on(rf_api *self, json_t *fields, GError **error) {
    return rf_connection_call(self->connection, json_incref(fields), NULL, error);
}

static json_t *show_card(rf_api *self, json_t *fields, GError **error) {
    return rf_card(self->connection, fields, NULL, error);
}

/* Two people under one name would be shown the same modules, so each visitor starts with their own.
 */
static json_t *name_visitor(rf_api *self, G_GNUC_UNUSED json_t *fields,
                            G_GNUC_UNUSED GError **error) {
    g_autofree char *name = g_utf8_make_valid(self->first_labeler, -1);
    json_t *labeler =
        ++self->visitors == 1 ? json_string(name) : json_sprintf("%s-%u", name, self->visitors);
    return json_pack("{so}", "labeler", labeler);
}

static rf_desk *find_desk(rf_api *self, const json_t *fields, GError **error) {
    const char *labeler = rf_string_at(fields, "labeler");
    if (!labeler) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "labeler: expected a name");
        return NULL;
    }
    rf_desk *desk = g_hash_table_lookup(self->desks, labeler);
    if (desk)
        return desk;
    if (g_hash_table_size(self->desks) >= MOST_DESKS) {
        g_set_error(error, RF_ERROR, RF_ERROR_LIMIT, "one page serves %d labelers", MOST_DESKS);
        return NULL;
    }
    desk = rf_desk_new(self->connection, labeler, NULL, error);
    if (desk)
        g_hash_table_insert(self->desks, desk->labeler, desk);
    return desk;
}

static json_t *describe(const rf_desk *desk) {
    static const char *const KINDS[] = {
        [RF_NOTICE_PLAIN] = "plain", [RF_NOTICE_DONE] = "done", [RF_NOTICE_FAILED] = "failed"};
    return json_pack("{sO sO? sO? ss? ss ss? sI}", "status", desk->status, "query", desk->query,
                     "card", desk->card, "notice", desk->notice, "notice_kind",
                     KINDS[desk->notice_kind], "idle", desk->card ? NULL : rf_desk_why_idle(desk),
                     "answered", (json_int_t)json_array_size(desk->answered));
}

static json_t *open_desk(rf_api *self, json_t *fields, GError **error) {
    rf_desk *desk = find_desk(self, fields, error);
    if (!desk)
        return NULL;
    rf_desk_refresh(desk);
    return describe(desk);
}

/* The answer is to the query on that page's screen, even if another tab has moved the desk on. */
static json_t *answer_at_desk(rf_api *self, json_t *fields, GError **error) {
    json_t *query = json_object_get(fields, "query");
    if (!rf_string_at(query, "id") || !json_is_integer(json_object_get(query, "version"))) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "query: expected an id and a version");
        return NULL;
    }
    rf_desk *desk = find_desk(self, fields, error);
    if (!desk)
        return NULL;
    if (!json_equal(query, desk->query))
        rf_desk_show(desk, json_incref(query));
    rf_desk_answer(desk, rf_string_at(fields, "label"));
    return describe(desk);
}

static json_t *undo_at_desk(rf_api *self, json_t *fields, GError **error) {
    rf_desk *desk = find_desk(self, fields, error);
    if (!desk)
        return NULL;
    rf_desk_undo(desk);
    return describe(desk);
}

static json_t *leave_desk(rf_api *self, json_t *fields, GError **error) {
    rf_desk *desk = find_desk(self, fields, error);
    return desk && rf_desk_release(desk, error) ? describe(desk) : NULL;
}

static const struct operation {
    const char *name;
    json_t *(*run)(rf_api *self, json_t *fields, GError **error);
    int patience_ms;
} OPERATIONS[] = {
    {"status", pass_on, BRIEF_MS},           {"report", pass_on, PATIENT_MS},
    {"next", pass_on, PATIENT_MS},           {"folders", pass_on, PATIENT_MS},
    {"compare", pass_on, PATIENT_MS},        {"labels", pass_on, PATIENT_MS},
    {"label", pass_on, PATIENT_MS},          {"undo", pass_on, PATIENT_MS},
    {"card", show_card, PATIENT_MS},         {"visitor", name_visitor, PATIENT_MS},
    {"desk/open", open_desk, PATIENT_MS},    {"desk/answer", answer_at_desk, PATIENT_MS},
    {"desk/undo", undo_at_desk, PATIENT_MS}, {"desk/leave", leave_desk, PATIENT_MS},
};

static char *run_in_turn(rf_api *self, const struct operation *operation, json_t *fields,
                         GError **error) {
    if (!g_async_queue_timeout_pop(self->turn, operation->patience_ms * G_TIME_SPAN_MILLISECOND)) {
        g_set_error(error, RF_ERROR, RF_ERROR_AWAY,
                    "the engine has not answered an earlier request");
        return NULL;
    }
    rf_connection_set_patience(self->connection, operation->patience_ms);
    json_object_set_new(fields, "op", json_string(operation->name));
    g_autoptr(json_t) reply = operation->run(self, fields, error);
    /* The reply shares parts with a desk, so it is written out before the next turn. */
    char *text = json_dumps(reply, JSON_COMPACT);
    g_async_queue_push(self->turn, self);
    return text;
}

char *rf_api_call(rf_api *self, const char *name, json_t *fields, GError **error) {
    for (size_t o = 0; o < G_N_ELEMENTS(OPERATIONS); o++)
        if (g_str_equal(name, OPERATIONS[o].name))
            return run_in_turn(self, &OPERATIONS[o], fields, error);
    g_set_error(error, RF_ERROR, RF_ERROR_FORBIDDEN, "the page has no such operation");
    return NULL;
}
