#include "engine/project/engine.h"

#include "engine/project/ledger/image.h"
#include "engine/project/ledger/recall.h"
#include "engine/project/ledger/record.h"
#include "engine/project/operations/incidents.h"
#include "engine/project/operations/operations.h"

/* So many old lessons are learned on the spot. More may be left for later. */
enum { FEW_LESSONS = 32 };

/* What an operation needs of the models. */
typedef enum { NO_MODEL, MODE_AFTERWARDS, DECIDER_FOR_CELLS, DECIDER, ALL_LEARNERS } model_need;

static const struct {
    rf_handler *handle;
    model_need need;
} HANDLERS[RF_OP_COUNT] = {
    [RF_OP_DEFINE] = {rf_handle_define, NO_MODEL},
    [RF_OP_CONFIGURE] = {rf_handle_configure, NO_MODEL},
    [RF_OP_PUT] = {rf_handle_put, NO_MODEL},
    [RF_OP_REPLACE] = {rf_handle_replace, NO_MODEL},
    [RF_OP_RETIRE] = {rf_handle_retire, NO_MODEL},
    [RF_OP_RENAME] = {rf_handle_rename, NO_MODEL},
    [RF_OP_REMOVE] = {rf_handle_remove, NO_MODEL},
    [RF_OP_FLUSH] = {rf_handle_flush, DECIDER},
    [RF_OP_ASK] = {rf_handle_ask, DECIDER},
    [RF_OP_LABEL] = {rf_handle_label, MODE_AFTERWARDS},
    [RF_OP_SKIP] = {rf_handle_skip, NO_MODEL},
    [RF_OP_UNDO] = {rf_handle_undo, MODE_AFTERWARDS},
    [RF_OP_RELEASE] = {rf_handle_release, NO_MODEL},
    [RF_OP_PREDICT] = {rf_handle_predict, DECIDER},
    [RF_OP_NEXT] = {rf_handle_next, DECIDER},
    [RF_OP_FOLDERS] = {rf_handle_folders, DECIDER},
    [RF_OP_MODULE] = {rf_handle_module, DECIDER},
    [RF_OP_ROWS] = {rf_handle_rows, DECIDER_FOR_CELLS},
    [RF_OP_LABELS] = {rf_handle_labels, NO_MODEL},
    [RF_OP_COMPARE] = {rf_handle_compare, DECIDER},
    [RF_OP_SCHEMA] = {rf_handle_schema, NO_MODEL},
    [RF_OP_STATUS] = {rf_handle_status, DECIDER},
    [RF_OP_REPORT] = {rf_handle_report, ALL_LEARNERS},
    [RF_OP_EVENTS] = {rf_handle_events, NO_MODEL},
    [RF_OP_FORECAST] = {rf_handle_forecast, DECIDER},
    [RF_OP_OUTCOME] = {rf_handle_outcome, MODE_AFTERWARDS},
    [RF_OP_WITHDRAW] = {rf_handle_withdraw, NO_MODEL},
    [RF_OP_FORECASTS] = {rf_handle_forecasts, NO_MODEL},
    [RF_OP_SCANNED] = {rf_handle_scanned, NO_MODEL},
    [RF_OP_FINDINGS] = {rf_handle_findings, NO_MODEL},
};

struct rf_engine {
    rf_ledger *ledger;
    rf_models *models;
    bool learns_in_steps;
};

rf_engine *rf_engine_new(void) {
    rf_engine *self = g_new0(rf_engine, 1);
    self->ledger = rf_ledger_new();
    self->models = rf_models_new(self->ledger);
    return self;
}

void rf_engine_free(rf_engine *self) {
    if (!self)
        return;
    rf_models_free(self->models);
    rf_ledger_free(self->ledger);
    g_free(self);
}

void rf_response_clear(rf_response *self) {
    json_decref(self->reply);
    json_decref(self->events);
    g_bytes_unref(self->record);
    *self = (rf_response){0};
}

static rf_turn start_turn(rf_engine *self, const rf_request *request, int64_t now_ms) {
    self->ledger->now_ms = now_ms;
    return (rf_turn){
        .ledger = self->ledger, .models = self->models, .request = request, .events = json_array()};
}

static rf_response end_turn(rf_turn *turn) {
    rf_frame_free(turn->sample);
    return (rf_response){turn->reply, turn->events, rf_ledger_take_record(turn->ledger), false};
}

static void refuse(rf_turn *turn, const GError *error) {
    g_assert(!turn->ledger->record);
    json_t *refusal = rf_refusal(error);
    json_object_update_missing(refusal, turn->reply);
    json_decref(turn->reply);
    turn->reply = refusal;
}

void rf_engine_learn_in_steps(rf_engine *self) {
    self->learns_in_steps = true;
}

static rf_others others_for(const rf_request *request) {
    if (!request)
        return (rf_others){0};
    return (rf_others){HANDLERS[request->op].need == ALL_LEARNERS,
                       json_string_value(json_object_get(request->fields, "learner"))};
}

/* Whether learning is left to the steps. `own_lessons` are those that this turn has added: it pays
 * for them itself, so that a flood of puts does not outrun the learner. */
static bool is_behind(rf_engine *self, const rf_request *request, size_t own_lessons) {
    return self->learns_in_steps &&
           rf_models_left(self->models, others_for(request)) > own_lessons + FEW_LESSONS;
}

bool rf_engine_is_ready(rf_engine *self, const rf_request *request) {
    model_need need = request ? HANDLERS[request->op].need : DECIDER;
    bool needs_model = need == DECIDER_FOR_CELLS
                           ? json_is_true(json_object_get(request->fields, "cells"))
                           : need >= DECIDER;
    return !needs_model || !is_behind(self, request, 0);
}

bool rf_engine_step(rf_engine *self, const rf_request *request) {
    rf_models_step(self->models, others_for(request));
    return rf_models_left(self->models, others_for(request)) > 0;
}

rf_response rf_engine_handle(rf_engine *self, const rf_request *request, int64_t now_ms) {
    const rf_timeline *timeline = self->ledger->timeline;
    size_t old_lessons = timeline->lessons->len;
    rf_turn turn = start_turn(self, request, now_ms);
    turn.reply = json_pack("{sb}", "ok", true);
    rf_feed feed = rf_turn_feed(&turn);
    g_autoptr(GError) error = NULL;
    if (!HANDLERS[request->op].handle(&turn, &error)) {
        refuse(&turn, error);
        return end_turn(&turn);
    }
    rf_note_gap(&turn, &feed);
    if (!RF_OPERATIONS[request->op].writes)
        return end_turn(&turn);
    bool defers =
        request->is_in_flood ||
        (request->op == RF_OP_PUT && (size_t)timeline->unannounced + FEW_LESSONS < old_lessons) ||
        is_behind(self, NULL, timeline->lessons->len - old_lessons);
    bool tells_mode = HANDLERS[request->op].need == MODE_AFTERWARDS;
    if (tells_mode)
        rf_turn_reply(&turn, "{ss?}", "mode", defers ? NULL : rf_turn_mode(&turn));
    if (!defers)
        rf_announce(&turn);
    rf_response response = end_turn(&turn);
    response.lacks_mode = tells_mode && defers;
    return response;
}

rf_response rf_engine_add_mode(rf_engine *self, const json_t *reply, int64_t now_ms) {
    rf_turn turn = start_turn(self, NULL, now_ms);
    turn.reply = json_deep_copy(reply);
    rf_turn_reply(&turn, "{ss}", "mode", rf_turn_mode(&turn));
    rf_announce(&turn);
    return end_turn(&turn);
}

bool rf_engine_learn_flood(rf_engine *self) {
    return self->ledger->timeline->unannounced != RF_NONE && rf_models_can_go_on(self->models) &&
           rf_models_trainer(self->models);
}

rf_response rf_engine_note_refusal(rf_engine *self, const char *feed, const json_t *refusal,
                                   int64_t now_ms) {
    rf_turn turn = start_turn(self, NULL, now_ms);
    rf_note_refusal(&turn, feed, refusal);
    return end_turn(&turn);
}

bool rf_engine_is_overdue(const rf_engine *self, int64_t now_ms) {
    return rf_wait_is_overdue(self->ledger, now_ms);
}

rf_response rf_engine_settle(rf_engine *self, int64_t now_ms) {
    rf_turn turn = start_turn(self, NULL, now_ms);
    rf_end_overdue_waits(&turn);
    if (!is_behind(self, NULL, 0))
        rf_announce(&turn);
    return end_turn(&turn);
}

bool rf_engine_recall(rf_engine *self, const void *record, size_t length, GError **error) {
    return rf_ledger_recall(self->ledger, record, length, error);
}

double rf_engine_wear(const rf_engine *self) {
    return rf_ledger_wear(self->ledger);
}

GBytes *rf_engine_compact(rf_engine *self, int64_t now_ms) {
    self->ledger->now_ms = now_ms;
    g_autoptr(GBytes) image = rf_ledger_image(self->ledger, now_ms);
    bool is_sound =
        rf_engine_recall(self, g_bytes_get_data(image, NULL), g_bytes_get_size(image), NULL);
    return is_sound ? g_steal_pointer(&image) : NULL;
}

GBytes *rf_engine_snapshot(rf_engine *self) {
    return rf_models_snapshot(self->models);
}

void rf_engine_restore(rf_engine *self, GBytes *snapshot) {
    rf_models_restore(self->models, snapshot);
}

bool rf_engine_snapshot_matches(rf_engine *self) {
    g_autoptr(rf_models) relearned = rf_models_new(self->ledger);
    return rf_models_equal(self->models, relearned);
}
