#include "engine/project/engine.h"

#include "engine/project/ledger/image.h"
#include "engine/project/ledger/recall.h"
#include "engine/project/ledger/record.h"
#include "engine/project/operations/incidents.h"
#include "engine/project/operations/operations.h"

/* A put that leaves more than this many old lessons to learn again does not wait for that. */
enum { MOST_RELEARNED_IN_A_PUT = 32 };

static rf_handler *const HANDLERS[RF_OP_COUNT] = {
    [RF_OP_DEFINE] = rf_handle_define,     [RF_OP_CONFIGURE] = rf_handle_configure,
    [RF_OP_PUT] = rf_handle_put,           [RF_OP_REPLACE] = rf_handle_replace,
    [RF_OP_RETIRE] = rf_handle_retire,     [RF_OP_RENAME] = rf_handle_rename,
    [RF_OP_REMOVE] = rf_handle_remove,     [RF_OP_FLUSH] = rf_handle_flush,
    [RF_OP_ASK] = rf_handle_ask,           [RF_OP_LABEL] = rf_handle_label,
    [RF_OP_SKIP] = rf_handle_skip,         [RF_OP_UNDO] = rf_handle_undo,
    [RF_OP_RELEASE] = rf_handle_release,   [RF_OP_PREDICT] = rf_handle_predict,
    [RF_OP_NEXT] = rf_handle_next,         [RF_OP_FOLDERS] = rf_handle_folders,
    [RF_OP_MODULE] = rf_handle_module,     [RF_OP_ROWS] = rf_handle_rows,
    [RF_OP_LABELS] = rf_handle_labels,     [RF_OP_COMPARE] = rf_handle_compare,
    [RF_OP_SCHEMA] = rf_handle_schema,     [RF_OP_STATUS] = rf_handle_status,
    [RF_OP_REPORT] = rf_handle_report,     [RF_OP_EVENTS] = rf_handle_events,
    [RF_OP_FORECAST] = rf_handle_forecast, [RF_OP_OUTCOME] = rf_handle_outcome,
    [RF_OP_WITHDRAW] = rf_handle_withdraw, [RF_OP_FORECASTS] = rf_handle_forecasts,
    [RF_OP_SCANNED] = rf_handle_scanned,   [RF_OP_FINDINGS] = rf_handle_findings,
};

struct rf_engine {
    rf_ledger *ledger;
    rf_models *models;
};

rf_engine *rf_engine_new(void) {
    rf_engine *self = g_new(rf_engine, 1);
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
    return (rf_response){turn->reply, turn->events, rf_ledger_take_record(turn->ledger)};
}

static void refuse(rf_turn *turn, const GError *error) {
    g_assert(!turn->ledger->record);
    json_t *refusal = rf_refusal(error);
    json_object_update_missing(refusal, turn->reply);
    json_decref(turn->reply);
    turn->reply = refusal;
}

rf_response rf_engine_handle(rf_engine *self, const rf_request *request, int64_t now_ms) {
    const rf_timeline *timeline = self->ledger->timeline;
    size_t old_lessons = timeline->lessons->len;
    rf_turn turn = start_turn(self, request, now_ms);
    turn.reply = json_pack("{sb}", "ok", true);
    rf_feed feed = rf_turn_feed(&turn);
    g_autoptr(GError) error = NULL;
    if (!HANDLERS[request->op](&turn, &error)) {
        refuse(&turn, error);
        return end_turn(&turn);
    }
    rf_note_gap(&turn, &feed);
    bool defers = request->op == RF_OP_PUT &&
                  (size_t)timeline->unannounced + MOST_RELEARNED_IN_A_PUT < old_lessons;
    if (RF_OPERATIONS[request->op].writes && !defers)
        rf_announce(&turn);
    return end_turn(&turn);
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
