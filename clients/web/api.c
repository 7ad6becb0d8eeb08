#include "clients/web/api.h"

#include "clients/cards/desk.h"
#include "clients/cards/wording.h"

/* The page learns from `status` whether the engine is there, so that one gives up sooner. */
enum { BRIEF_MS = 2000, PATIENT_MS = 10000, MOST_DESKS = 256, MOST_SERIALS = 100000 };

struct rf_api {
    rf_cards *cards;
    GAsyncQueue *turn; /* holds one item while no call is under way: a lock with a time-out */
    const rf_call *call;
    bool had_visitor;
    GHashTable *desks;   /* by labeler */
    GHashTable *serials; /* of the actions at desks so far */
};

rf_api *rf_api_new(rf_cards *cards, const rf_call *call) {
    rf_api *self = g_new(rf_api, 1);
    *self = (rf_api){
        .cards = cards,
        .turn = g_async_queue_new(),
        .call = call,
        .desks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)rf_desk_free),
        .serials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_async_queue_push(self->turn, self);
    return self;
}

void rf_api_free(rf_api *self) {
    if (!self)
        return;
    rf_connection_set_patience(self->cards->connection, BRIEF_MS);
    g_autoptr(GList) desks = g_hash_table_get_values(self->desks);
    for (const GList *at = desks; at; at = at->next) {
        rf_desk *desk = at->data;
        if (desk->query && !rf_desk_release(desk, NULL))
            break;
    }
    g_hash_table_unref(self->desks);
    g_hash_table_unref(self->serials);
    g_async_queue_unref(self->turn);
    g_free(self);
}

static json_t *pass_on(rf_api *self, json_t *fields, GError **error) {
    return rf_cards_call(self->cards, json_incref(fields), error);
}

static json_t *show_card(rf_api *self, json_t *fields, GError **error) {
    return rf_card(self->cards, fields, rf_optional_string(fields, "labeler"), error);
}

static json_t *describe_project(rf_api *self, G_GNUC_UNUSED json_t *fields, GError **error) {
    g_autoptr(json_t) schema = rf_cards_call(self->cards, json_pack("{ss}", "op", "schema"), error);
    if (!schema)
        return NULL;
    json_t *project = rf_wording(schema, NULL);
    json_object_update_new(
        project, json_pack("{sO sO? ss}", "settings", rf_field_at(schema, "settings"), "size",
                           rf_optional_field(schema, "size"), "options", self->cards->options));
    if (self->call->address.key_file)
        json_object_set_new(project, "key_holder", json_string(self->call->labeler));
    return project;
}

/* Two people under one name could withdraw each other's labels. So the plain name goes only to the
 * first visitor, and only while no one has answered under it. Others get a random ending, which
 * neither an earlier start nor another `riffle web` will have given out. */
static json_t *name_visitor(rf_api *self, G_GNUC_UNUSED json_t *fields, GError **error) {
    g_autofree char *name = g_utf8_make_valid(self->call->labeler, -1);
    json_t *request = json_pack("{ss ss si}", "op", "labels", "by", name, "n", 1);
    g_autoptr(json_t) past = rf_cards_call(self->cards, request, error);
    if (!past)
        return NULL;
    bool is_taken = self->had_visitor || json_array_size(rf_field_at(past, "labels")) ||
                    json_array_size(rf_field_at(past, "skips"));
    self->had_visitor = true;
    return json_pack("{so}", "labeler",
                     is_taken ? json_sprintf("%s-%06x", name, g_random_int_range(0, 1 << 24))
                              : json_string(name));
}

static rf_desk *find_desk(rf_api *self, const json_t *fields, GError **error) {
    const char *labeler = rf_optional_string(fields, "labeler");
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
    desk = rf_desk_new(self->cards, labeler);
    g_hash_table_insert(self->desks, desk->labeler, desk);
    return desk;
}

static json_t *describe_desk(const rf_desk *desk) {
    static const char *const KINDS[] = {[RF_NOTICE_PLAIN] = "plain",
                                        [RF_NOTICE_DONE] = "done",
                                        [RF_NOTICE_HELD] = "held",
                                        [RF_NOTICE_UNSURE] = "unsure",
                                        [RF_NOTICE_FAILED] = "failed"};
    size_t count = json_array_size(desk->changes);
    g_autofree char *idle = desk->card ? NULL : rf_desk_why_idle(desk);
    rf_sitting_sum sum = rf_desk_sum(desk);
    return json_pack("{sI sI sO? sO? sO? ss? ss ss? sb sI sO?}", "labelled", sum.labelled, "lines",
                     sum.lines, "status", desk->status, "query", desk->query, "card", desk->card,
                     "notice", desk->notice, "notice_kind", KINDS[desk->notice_kind], "idle", idle,
                     "only_skipped", rf_desk_has_only_skipped(desk), "answered", (json_int_t)count,
                     "latest", rf_field_at(json_array_get(desk->changes, count - 1), "to"));
}

static void refresh(rf_desk *desk) {
    rf_desk_refresh(desk, NULL);
}

static void leave(rf_desk *desk) {
    g_autoptr(GError) error = NULL;
    if (!rf_desk_release(desk, &error))
        rf_desk_notify(desk, RF_NOTICE_FAILED, "%s", error->message);
}

/* A page that hears nothing sends its action again, under the same serial. */
static bool is_resent(rf_api *self, const json_t *fields) {
    const char *serial = rf_optional_string(fields, "serial");
    if (g_hash_table_size(self->serials) >= MOST_SERIALS)
        g_hash_table_remove_all(self->serials);
    return serial && !g_hash_table_add(self->serials, g_strdup(serial));
}

static json_t *answer_at_desk(rf_api *self, json_t *fields, GError **error) {
    json_t *answer = rf_optional_field(fields, "answer");
    if (!rf_optional_string(answer, "id") ||
        !json_is_integer(rf_optional_field(answer, "version"))) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "answer: expected an id and a version");
        return NULL;
    }
    rf_desk *desk = find_desk(self, fields, error);
    if (!desk)
        return NULL;
    if (is_resent(self, fields))
        rf_desk_settle(desk);
    else
        rf_desk_answer(desk, json_incref(answer));
    return describe_desk(desk);
}

/* Each has either `run`, or an action at the labeler's desk. */
static const struct operation {
    const char *name;
    int patience_ms;
    json_t *(*run)(rf_api *self, json_t *fields, GError **error);
    void (*act)(rf_desk *desk);
} OPERATIONS[] = {
    {"status", BRIEF_MS, .run = pass_on},
    {"report", PATIENT_MS, .run = pass_on},
    {"next", PATIENT_MS, .run = pass_on},
    {"folders", PATIENT_MS, .run = pass_on},
    {"compare", PATIENT_MS, .run = pass_on},
    {"labels", PATIENT_MS, .run = pass_on},
    {"forecasts", PATIENT_MS, .run = pass_on},
    {"findings", PATIENT_MS, .run = pass_on},
    {"project", BRIEF_MS, .run = describe_project},
    {"card", PATIENT_MS, .run = show_card},
    {"visitor", PATIENT_MS, .run = name_visitor},
    {"desk/answer", PATIENT_MS, .run = answer_at_desk},
    {"desk/open", PATIENT_MS, .act = refresh},
    {"desk/ahead", PATIENT_MS, .act = rf_desk_look_ahead},
    {"desk/undo", PATIENT_MS, .act = rf_desk_undo},
    {"desk/unskip", PATIENT_MS, .act = rf_desk_bring_back_skipped},
    {"desk/leave", PATIENT_MS, .act = leave},
};

static json_t *act_at_desk(rf_api *self, void (*act)(rf_desk *desk), const json_t *fields,
                           GError **error) {
    rf_desk *desk = find_desk(self, fields, error);
    if (!desk)
        return NULL;
    (is_resent(self, fields) ? rf_desk_settle : act)(desk);
    return describe_desk(desk);
}

static char *run_in_turn(rf_api *self, const struct operation *operation, json_t *fields,
                         GError **error) {
    if (!g_async_queue_timeout_pop(self->turn, operation->patience_ms * G_TIME_SPAN_MILLISECOND)) {
        g_set_error(error, RF_ERROR, RF_ERROR_AWAY,
                    "the engine has not answered an earlier request");
        return NULL;
    }
    rf_connection_set_patience(self->cards->connection, operation->patience_ms);
    json_object_set_new(fields, "op", json_string(operation->name));
    g_autoptr(json_t) reply = operation->run ? operation->run(self, fields, error)
                                             : act_at_desk(self, operation->act, fields, error);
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
