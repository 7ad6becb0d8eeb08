/* The operations `configure` and `scanned`. */
#include "engine/learning/selection/strategy.h"
#include "engine/project/operations/operations.h"

enum { LONGEST_SECONDS = 366 * 24 * 3600 };

static bool check_learners(const rf_schema *schema, const json_t *settings, GError **error) {
    const json_t *learners = json_object_get(settings, "learners");
    if (json_array_size(learners) == 0 || json_array_size(learners) > RF_MAX_LEARNERS)
        return rf_fail(error, RF_ERROR_INVALID, "learners: name from 1 to %d", RF_MAX_LEARNERS);
    for (size_t i = 0; i < json_array_size(learners); i++)
        if (!json_is_string(json_array_get(learners, i)))
            return rf_fail(error, RF_ERROR_INVALID, "learners[%zu]: expected a string", i);
    return rf_models_can_run(schema, settings, error);
}

static bool check_settings(const rf_schema *schema, const json_t *settings, GError **error) {
    if (rf_integer_at(settings, "era") < 1)
        return rf_fail(error, RF_ERROR_INVALID, "era: must be 1 or more");
    double lease_seconds = rf_number_at(settings, "lease_seconds");
    if (!(lease_seconds > 0 && lease_seconds <= LONGEST_SECONDS))
        return rf_fail(error, RF_ERROR_INVALID, "lease_seconds: must be above 0, and at most %d",
                       LONGEST_SECONDS);
    double wait_seconds = rf_number_at(settings, "wait_seconds");
    if (wait_seconds < 0 || wait_seconds > LONGEST_SECONDS)
        return rf_fail(error, RF_ERROR_INVALID, "wait_seconds: must be from 0, for no bound, to %d",
                       LONGEST_SECONDS);
    if (rf_number_at(settings, "opening_cost") < 0 || rf_number_at(settings, "period_days") < 0)
        return rf_fail(error, RF_ERROR_INVALID, "opening_cost and period_days must be 0 or more");
    return rf_order_named(rf_string_at(settings, "order"), &(rf_order){0}, error) &&
           rf_strategy_named(rf_string_at(settings, "strategy"), error) &&
           check_learners(schema, settings, error);
}

static bool change_settings(rf_turn *turn, json_t *changes, GError **error) {
    rf_ledger *ledger = turn->ledger;
    g_autoptr(json_t) settings = json_deep_copy(ledger->settings);
    json_object_update(settings, changes);
    if (!json_equal(settings, ledger->settings)) {
        if (!check_settings(ledger->schema, settings, error))
            return false;
        rf_record_settings(ledger, settings);
    }
    json_object_update_new(turn->reply, rf_describe_settings(ledger->settings));
    return true;
}

bool rf_handle_configure(rf_turn *turn, GError **error) {
    return change_settings(turn, turn->request->fields, error);
}

/* A suggestion is taken only while the setting is its default or the last suggestion, so what an
 * admin chose stands. */
bool rf_handle_scanned(rf_turn *turn, GError **error) {
    g_autoptr(json_t) changes = json_deep_copy(turn->request->fields);
    g_autoptr(json_t) suggested = rf_describe_settings(changes);
    g_autoptr(json_t) current = rf_describe_settings(turn->ledger->settings);
    g_autoptr(json_t) unchosen = rf_default_settings();
    json_object_update(unchosen, json_object_get(json_object_get(current, "scan"), "suggested"));
    json_object_del(suggested, "scan");
    const char *name;
    const json_t *value;
    json_object_foreach (suggested, name, value) {
        const json_t *now = json_object_get(current, name);
        if (now && !json_is_null(now) && !json_equal(now, json_object_get(unchosen, name)))
            json_object_del(changes, name);
    }
    json_object_set(json_object_get(changes, "scan"), "suggested", suggested);
    return change_settings(turn, changes, error);
}
