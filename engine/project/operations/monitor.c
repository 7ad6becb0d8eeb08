/* The operations `status`, `report` and `events`, and the events that tell of the models. */
#include "engine/learning/learners/models/prior.h"
#include "engine/project/operations/forecast_list.h"
#include "engine/project/operations/incidents.h"
#include "engine/project/operations/operations.h"

enum { EVENTS_IN_A_PAGE = 1000, EVENT_BYTES_IN_A_PAGE = 8 << 20 };

static void announce_eras(rf_turn *turn, const rf_trainer *trainer) {
    const rf_ledger *ledger = turn->ledger;
    size_t eras = ledger->timeline->eras;
    rf_class_scores scores = rf_scores_of(rf_trainer_scores(trainer), ledger->schema->target);
    rf_turn_publish(turn, "era",
                    json_pack("{sI sI sI ss so so so so}", "eras", (json_int_t)eras, "closed",
                              (json_int_t)(eras - ledger->announced_eras), "tested",
                              (json_int_t)rf_trainer_tested(trainer), "learner",
                              rf_trainer_learner(trainer)->name, "acc", rf_json_number(scores.acc),
                              "pd", rf_json_number(scores.pd), "pf", rf_json_number(scores.pf), "g",
                              rf_json_number(scores.g)));
}

static void announce_mode(rf_turn *turn, size_t switches, const char *reason) {
    const char *mode = rf_mode_name(switches % 2 ? RF_MANAGEMENT : RF_COMMISSIONING);
    rf_turn_publish(turn, "mode", json_pack("{ss ss}", "mode", mode, "reason", reason));
}

static void announce_switches(rf_turn *turn, const rf_judge *judge) {
    size_t count = rf_judge_switch_count(judge);
    size_t told = turn->ledger->announced_switches;
    if (count < told && (told - count) % 2)
        announce_mode(turn, count,
                      "the labels or the learners were changed, and the evidence for the last "
                      "switch no longer stands");
    while (told + RF_SWITCHES_KEPT < count)
        told += 2;
    for (; told < count; told++)
        announce_mode(turn, told + 1, rf_judge_reason(judge, told));
}

void rf_announce(rf_turn *turn) {
    rf_ledger *ledger = turn->ledger;
    if (ledger->timeline->unannounced == RF_NONE)
        return;
    const rf_trainer *trainer = rf_models_trainer(turn->models);
    if (ledger->timeline->eras > ledger->announced_eras)
        announce_eras(turn, trainer);
    announce_switches(turn, rf_trainer_judge(trainer));
    rf_record_announced(ledger, rf_judge_switch_count(rf_trainer_judge(trainer)));
}

bool rf_handle_status(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_schema *schema = ledger->schema;
    const rf_modules *local = ledger->local;
    const rf_trainer *trainer = rf_models_trainer(turn->models);
    json_t *classes = json_object();
    for (size_t k = 0; k < schema->class_count; k++)
        json_object_set_new(classes, rf_names_get(schema->classes, k),
                            json_integer((json_int_t)local->labelled[k]));
    rf_turn_reply(turn, "{ss so}", "mode", rf_turn_mode(turn), "evidence",
                  rf_trainer_evidence(trainer));
    rf_turn_reply(turn, "{si si si si si si}", "rows", (int)local->current, "labelled",
                  (int)(local->current - local->incomplete - local->pool->len), "pool",
                  (int)local->pool->len, "incomplete", (int)local->incomplete, "leased",
                  (int)rf_open_lease_count(ledger), "reference", (int)ledger->reference->current);
    rf_turn_reply(turn, "{so ss si si so}", "classes", classes, "target",
                  rf_names_get(schema->classes, schema->target), "eras",
                  (int)ledger->timeline->eras, "open_era", (int)ledger->timeline->open_rows,
                  "feeds", rf_describe_feeds(ledger, rf_turn_flag(turn, "gauges")));
    rf_turn_reply(turn, "{ss ss sI}", "learner", rf_trainer_learner(trainer)->name, "strategy",
                  rf_string_at(ledger->settings, "strategy"), "last_event",
                  (json_int_t)rf_last_event(ledger));
    if (schema->column_count > 0 && rf_prior_is_unused(rf_trainer_learner(trainer)))
        rf_turn_reply(turn, "{sb}", "prior_unused", true);
    return true;
}

bool rf_handle_report(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    json_object_update_new(turn->reply, rf_models_report(turn->models));
    rf_reply_forecasts(turn);
    return true;
}

bool rf_handle_events(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_names *stored = turn->ledger->events;
    size_t most = rf_turn_count(turn, "n", EVENTS_IN_A_PAGE);
    json_t *events = json_array();
    size_t bytes = 0;
    size_t dropped = turn->ledger->dropped_events;
    for (size_t i = MAX(rf_turn_count(turn, "after", 0), dropped) - dropped;
         i < rf_names_count(stored) && json_array_size(events) < most &&
         bytes < EVENT_BYTES_IN_A_PAGE;
         i++) {
        rf_text text = rf_names_text(stored, i);
        json_array_append_new(events, json_loadb(text.bytes, text.length, 0, NULL));
        bytes += text.length;
    }
    rf_turn_reply(turn, "{so sI sI}", "events", events, "first", (json_int_t)dropped + 1, "last",
                  (json_int_t)rf_last_event(turn->ledger));
    return true;
}
