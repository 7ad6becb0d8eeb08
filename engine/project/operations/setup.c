/* The operations `configure` and `scanned`. */
#include "engine/learning/learners/models/prior.h"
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

/* A project with no columns yet takes any model. */
static bool check_prior(const rf_schema *schema, GBytes *prior, GError **error) {
    g_autoptr(rf_learner) learner =
        rf_learner_with_prior("zeror", schema, &(rf_learner_options){0}, prior, error);
    return learner && (schema->column_count == 0 || !rf_prior_is_unused(learner) ||
                       rf_fail(error, RF_ERROR_CONFLICT,
                               "prior: the model must have a column of the project's, by name and "
                               "type, and a class that stands for its target, %s",
                               rf_names_get(schema->classes, schema->target)));
}

/* A new prior may have been trained on the labels so far, so they are no evidence for it. */
bool rf_handle_configure(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    g_autoptr(json_t) changes = json_copy(turn->request->fields);
    const json_t *given = json_object_get(changes, "prior");
    if (given && !json_equal(given, json_object_get(ledger->settings, "prior"))) {
        g_autoptr(GBytes) prior = rf_settings_prior(changes);
        if (prior && !check_prior(ledger->schema, prior, error))
            return false;
        json_object_set_new(changes, "hindsight_lessons",
                            json_integer(prior ? ledger->timeline->lessons->len : 0));
    }
    return change_settings(turn, changes, error);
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
